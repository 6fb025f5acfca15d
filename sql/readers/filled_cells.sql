-- How many cells hold a value, for some columns of `raw`.
-- Grain: one row.
SELECT
{% for key in keys %}
        count({{ ("col_" ~ key) | identifier }}) AS {{ key | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM raw
