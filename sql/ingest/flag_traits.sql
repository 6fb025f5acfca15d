-- Whether some columns of yes and no ever say no, and whether they hold fractions instead.
-- Grain: one row.
WITH cells AS (
    SELECT DISTINCT
        unnest([
            {% for label, cell in columns %}
                {{ cell | identifier }},
            {% endfor %}
        ]) AS cell
    FROM {{ source('raw') }}
    WHERE line <= 20000
)

SELECT
    coalesce(bool_or(lower(cell) IN ({{ words[0] | map('literal') | join(', ') }})), FALSE) AS says_no,
    count(*) FILTER (number(cell, NULL) > 0 AND number(cell, NULL) < 1) > 1 AS has_fractions
FROM cells
