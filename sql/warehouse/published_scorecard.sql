-- Each scorecard, with the number of items that its figures rest on.
-- Grain: model_version, reference_version, split.
SELECT
    cards.*,
    versions.* EXCLUDE (object, threshold),
    coalesce(stored.n_items, 0) AS n_scored
FROM {{ source('stored_results') }} AS cards
INNER JOIN {{ source('result_rows') }} AS versions ON cards.object = versions.object
LEFT JOIN {{ source('stored_metrics') }} AS stored
    ON
        cards.object = stored.object AND cards.split = stored.split
        AND stored.metric = 'strict_accuracy' AND stored.weighting = 'none' AND stored.slice = '(all)'
