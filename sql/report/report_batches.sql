-- The figure that ranks the models, batch by batch.
-- Grain: card, batch.
SELECT
    panels.card,
    metrics.slice_value AS name,
    metrics.value,
    metrics.ci_low,
    metrics.ci_high,
    metrics.n_items,
    metrics.note,
    any_value(metrics.metric) AS metric
FROM {{ source('metrics') }}
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
WHERE
    metrics.slice = 'batch' AND metrics.class IN ('(all)', {{ positive | literal }})
    AND metrics.metric IN (panels.ranked_by, 'bucket_' || panels.ranked_by)
GROUP BY ALL
