-- The sample in each cell: a cut under one weighting and method. Like rows of a unit are summed.
-- Grain: cell, unit, answers, reference, multiplier.
{{ config(materialized='table') }}
WITH unnested AS (
    SELECT
        * EXCLUDE (weights),
        unnest(weights) AS weight,
        unnest([{% for i in asked_weightings %}{{ weighting_names[i] | literal }}, {% endfor %}]) AS weighting
    FROM (
        SELECT
            * EXCLUDE (cuts),
            unnest(cuts) AS cut,
            fsum(expansion) OVER (PARTITION BY method, pair, unit) AS unit_expansion,
            fsum(share) OVER (PARTITION BY method, pair, unit) AS unit_rows
        FROM {{ ref('expanded_rows') }}
    ) AS by_cut
)

SELECT
    hash(method, cut, weighting) AS cell,
    method,
    cut,
    weighting,
    pair,
    split,
    stratum,
    unit,
    answers,
    reference,
    multiplier,
    any_value(unit_expansion) AS unit_expansion,
    any_value(unit_rows) AS unit_rows,
    fsum(share) AS n_rows,
    fsum(share * weight) AS weights,
    fsum(share * weight * weight) AS weight_squares,
    fsum(expansion * weight) AS expansion,
    fsum(labelled_expansion * weight) AS labelled_expansion
FROM unnested
GROUP BY ALL
