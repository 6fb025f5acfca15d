-- What each column of a file holds, and its commonest texts. A column with no text has no row.
-- Grain: name.
WITH cells AS (
    SELECT
        name,
        cell,
        count(*) AS n
    FROM {{ ref('stacked_cells') }}
    WHERE cell IS NOT NULL
    GROUP BY name, cell
),

parsed AS (
    SELECT
        *,
        try_cast(replace(rtrim(cell, '% '), ',', '.') AS DOUBLE) / if(cell[-1] = '%', 100, 1) AS amount
    FROM cells
)

SELECT
    name,
    sum(n) AS n_filled,
    count(*) AS n_distinct,
    max(length(cell)) AS longest,
    bool_and(coalesce(isfinite(amount), FALSE)) AS is_numeric,
    bool_or(coalesce(amount != round(amount), FALSE)) AS has_fractions,
    min(amount) AS low,
    max(amount) AS high,
    min({ 'rarity': -n, 'cell': cell[:2000] }, {{ most }}) AS commonest
FROM parsed
GROUP BY name
