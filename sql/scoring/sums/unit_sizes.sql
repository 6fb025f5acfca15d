-- The units of each cell by their weight, for the false-positive rates. Units that weigh less than
-- `light_share` of any class's outsiders are one group, of size 0.
-- Grain: cell, size.
{{ config(materialized='table') }}
WITH limits AS (
    SELECT
        cell,
        min(nullif(outsiders, 0)) * {{ light_share }} AS light
    FROM {{ ref('class_totals') }}
    GROUP BY cell
),

weighed AS (
    {% for i in positions %}
        SELECT
            cell_of(cut, {{ i }}) AS cell,
            copies,
            unit_weight_{{ i }} AS weight
        FROM {{ ref('unit_totals') }}
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
)

SELECT
    cell,
    light,
    if(weight > light, weight, 0) AS size,
    sum(copies) AS n_units,
    fsum(copies * weight * weight) AS unit_squares,
    fsum(copies * weight) AS weight
FROM weighed
INNER JOIN limits USING (cell)
WHERE weighed.weight > 0
GROUP BY cell, light, size
