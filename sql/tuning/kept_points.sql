-- The operating points to store. A very long curve is thinned evenly, and keeps its chosen point.
-- For a pinned threshold, that is the point at which it works.
-- Grain: pair, class, threshold.
WITH marked AS (
    SELECT
        points.* EXCLUDE (merit) REPLACE (coalesce(classes.name, '(all)') AS class),
        best.lowest,
        if(
            pins.threshold IS NULL,
            best.chosen,
            min(points.threshold) FILTER (points.threshold >= pins.threshold)
                OVER (PARTITION BY points.pair, points.class)
        ) AS chosen
    FROM {{ ref('operating_points') }} AS points
    INNER JOIN {{ ref('best_points') }} AS best ON points.pair = best.pair AND points.class = best.class
    LEFT JOIN {{ source('pinned_thresholds') }} AS pins ON points.pair = pins.pair AND points.class = pins.class
    LEFT JOIN {{ source('classes') }} ON points.class = classes.class
)

SELECT
    * EXCLUDE (lowest, chosen),
    'validation' AS split,
    coalesce(threshold = chosen, FALSE) AS is_chosen
FROM marked
QUALIFY
    is_chosen OR threshold = lowest
    OR (row_number() OVER (PARTITION BY pair, class ORDER BY threshold DESC) - 1)
    % ceil(count(*) OVER (PARTITION BY pair, class) / {{ most }}) = 0
