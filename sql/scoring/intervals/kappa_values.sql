-- The further kappas: 1 less the distance between references and answers, over what it would be by chance.
-- `chance` sums that distance over all pairs of items, and `unlike` is the weight of the pairs that differ at all.
-- Grain: cell, formula; where it is defined.
{{ config(materialized='table') }}
WITH summed AS (
    SELECT
        cell,
        formula,
        fsum(truth) AS weight,
        fsum(wrong) AS distance,
        fsum(truth * from_said) AS chance,
        fsum(truth * other_said) AS unlike
    FROM {{ ref('kappa_margins') }}
    GROUP BY cell, formula
)

SELECT
    *,
    clamp(1 - distance * weight / chance, -1, 1) AS value
FROM summed
WHERE unlike > 1e-13 * weight ** 2
