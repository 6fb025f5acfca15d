-- The figures that the rubric calls for in each cell.
-- Grain: metric, class.
SELECT
    metric_names.* REPLACE (metric_names.name AS metric),
    coalesce(classes.class, -1) AS class,
    coalesce(classes.name, metric_names.depth, '(all)') AS class_name
FROM {{ source('metric_names') }}
LEFT JOIN {{ source('classes') }} ON metric_names.level = classes.level
WHERE metric_names.interval != 'score' AND (metric_names.level = 'all' OR classes.class IS NOT NULL)
