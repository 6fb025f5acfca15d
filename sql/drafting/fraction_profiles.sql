-- The columns of many different fractions, summed up without counting each text.
-- Grain: name.
WITH parsed AS (
    SELECT
        *,
        try_cast(cell AS DOUBLE) AS amount
    FROM {{ ref('stacked_cells') }}
    WHERE cell IS NOT NULL
)

SELECT
    name,
    count(*) AS n_filled,
    least(approx_count_distinct(amount), count(*)) AS n_distinct,
    max(length(cell)) AS longest,
    bool_and(coalesce(isfinite(amount), FALSE)) AS is_numeric,
    bool_or(amount != round(amount)) AS has_fractions,
    min(amount) AS low,
    max(amount) AS high,
    [{ 'rarity': -1, 'cell': min(cell) }] AS commonest
FROM parsed
GROUP BY name
HAVING is_numeric AND has_fractions AND n_distinct > {{ most }}
