-- How the units scatter about each mean over items.
-- Grain: cell, side, formula.
{{ config(materialized='table') }}
{% from 'templates/weighted_means.sql' import spread %}
WITH terms AS (
    SELECT
        cell,
        side,
        term,
        unnest({{ spread('x', 'y', 'mean', 'weight', 'has_high', 'has_low') }})
    FROM {{ ref('unit_means') }}
    INNER JOIN {{ ref('mean_totals') }} USING (cell, side, term)
    WHERE position = term
    GROUP BY cell, side, term
)

SELECT
    totals.* EXCLUDE (position, term, is_constant, is_unequal),
    -1 AS class,
    if(is_constant, 0, squares) AS squares,
    if(is_constant, 0, deletions) AS deletions,
    unit_squares,
    n_units,
    if(is_constant, 0, n_high) AS n_high,
    n_low
FROM {{ ref('mean_totals') }} AS totals
INNER JOIN terms USING (cell, side, term)
