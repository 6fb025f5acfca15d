-- Each model's differences from its baseline, whole-set and for `positive`.
-- Grain: card, metric.
SELECT
    cards.card,
    comparisons.*
FROM comparisons
INNER JOIN cards USING (model_version, reference_version, split, weighting)
WHERE
    is_headline(comparisons.class)
    AND (
        comparisons.metric = cards.ranked_by
        OR regexp_replace(comparisons.metric, '^bucket_', '') IN (
            cards.ranked_by, {{ names | map('literal') | join(', ') }}
        )
    )
