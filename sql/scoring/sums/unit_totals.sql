-- What counts in each unit: its weight, and its number of rows.
-- Grain: unit.
{{ config(materialized='table') }}
SELECT
    {% for i in positions %}
        x_{{ i }} AS unit_weight_{{ i }}, n_rows_{{ i }} AS unit_rows_{{ i }},
    {% endfor %}
    unit,
    cut,
    copies
FROM {{ ref('unit_mean_sums') }}
INNER JOIN {{ ref('units') }} USING (unit)
WHERE term = 0 AND side = 1
