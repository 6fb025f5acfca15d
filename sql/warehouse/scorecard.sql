-- Each scorecard, with the number of items that its figures rest on.
-- Grain: model_version, reference_version, split.
SELECT
    cards.*,
    coalesce(stored.n_items, 0) AS n_scored
FROM ({{ query }}) AS cards
LEFT JOIN {{ stored }} AS stored
    ON
        cards.object = stored.object AND cards.split = stored.split
        AND stored.metric = 'strict_accuracy' AND stored.weighting = 'none' AND stored.slice = '(all)'
