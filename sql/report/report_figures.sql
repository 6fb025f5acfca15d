-- The whole-set figures of every scorecard, and those of `positive`.
-- Grain: card, metric.
SELECT
    cards.card,
    metrics.metric,
    metrics.class,
    metrics.value,
    metrics.ci_low,
    metrics.ci_high,
    metrics.n_items,
    metrics.note
FROM {{ source('metrics') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split, weighting)
WHERE metrics.slice = '(all)' AND metrics.class IN ('(all)', {{ positive | literal }})
