-- How much counts in each cell, and whether some of it has no cost. A cell where nothing counts has no row.
-- Grain: cell.
{{ config(materialized='table') }}
SELECT
    cell,
    fsum(weight) AS weight,
    fsum(weight2) AS weight2,
    sum(n_items) AS n_items,
    bool_or(price IS NULL) AS is_unpriced
FROM {{ ref('counted') }}
GROUP BY cell
