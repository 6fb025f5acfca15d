-- The sample under each method, weighted up to its strata. `labels_only` has one stratum. It keeps the weights
-- of a draw, without which it would be biased, and takes nothing else from the predictions.
-- `expansion` spreads a stratum over its sampled rows, and `labelled_expansion` over those with a label.
-- Grain: method, pair, item_id, trials.
{{ config(materialized='table') }}
WITH expanded AS (
    SELECT
        sampled.*,
        sampled.share * sampled.chance_weight AS plain,
        if(sampled.reference IS NULL, 0, plain) AS labelled,
        coalesce(strata.total * ratio(plain, fsum(plain) OVER own), 0) AS expansion,
        coalesce(strata.total * ratio(labelled, fsum(labelled) OVER own), 0) AS labelled_expansion
    FROM {{ ref('pool_sample') }} AS sampled
    INNER JOIN {{ ref('pool_strata') }} AS strata USING (pair, split, stratum)
    WINDOW own AS (PARTITION BY pair, split, stratum)
)

SELECT
    'corrected' AS method,
    * EXCLUDE (plain, labelled)
FROM expanded
{% if has_labels_only %}
    UNION ALL
    SELECT
        'labels_only' AS method,
        * EXCLUDE (plain, labelled) REPLACE (
            0 AS stratum,
            if(has_draw, expansion, plain) AS expansion,
            if(has_draw, labelled_expansion, plain) AS labelled_expansion
        )
    FROM expanded
{% endif %}
