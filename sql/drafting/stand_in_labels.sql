-- The items of a pool that has no labels, each with the same label in the place of its own.
-- Grain: the item's id.
SELECT
    {{ key | identifier }},
    {{ stand_in | literal }} AS {{ label_column | identifier }},
    {% for name in column_names %}{{ name | identifier }}, {% endfor %}
    row_number() OVER (ORDER BY place) AS line
FROM (SELECT
    *,
    row_number() OVER () AS place
FROM {{ source('surveyed_rows') }}) AS numbered
WHERE {{ key | identifier }} IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY {{ key | identifier }} ORDER BY place) = 1
