-- The strata of each pool. `total` is what the sample of one is weighted up to.
-- Grain: pair, split, stratum.
{{ config(materialized='table') }}
WITH sized AS (
    SELECT
        pair,
        split,
        stratum,
        {% set summed = 'sum' if has_units else '' %}
        {{ summed }}(share) AS n_rows,
        {{ summed }}(share * if(has_draw, 1, pool_weight)) AS total,
        {{ 'max' if has_units }}(multiplier) AS multiplier
    FROM {{ ref('placed_pool') }}
    {% if has_units %}GROUP BY pair, split, stratum, unit{% endif %}
)

SELECT
    pair,
    split,
    stratum,
    count(*) AS n_units,
    fsum(sized.n_rows) AS n_rows,
    fsum(sized.n_rows ** 2) AS size_squares,
    fsum(total) AS total,
    fsum(multiplier) AS multipliers,
    fsum(multiplier ** 2) AS multiplier_squares,
    max(multiplier) AS greatest_multiplier
FROM sized
GROUP BY pair, split, stratum
