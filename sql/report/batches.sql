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
FROM metrics
INNER JOIN panels USING (model_version, reference_version, split, weighting)
WHERE
    metrics.slice = 'batch' AND is_headline(metrics.class)
    AND metrics.metric IN (panels.ranked_by, 'bucket_' || panels.ranked_by)
GROUP BY ALL
