-- Each model's differences from its baseline, whole-set and for `positive`.
-- Grain: card, metric.
SELECT
    cards.card,
    comparisons.*
FROM {{ source('comparisons') }}
INNER JOIN {{ ref('report_cards') }} AS cards USING (model_version, reference_version, split, weighting)
WHERE
    comparisons.class IN ('(all)', {{ positive | literal }})
    AND (
        comparisons.metric = cards.ranked_by
        OR regexp_replace(comparisons.metric, '^bucket_', '') IN (
            cards.ranked_by, {{ names | map('literal') | join(', ') }}
        )
    )
