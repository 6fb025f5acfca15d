-- `raw` from an Arrow table of texts that has nothing to trim and no empty row.
-- Grain: line.
SELECT
    line,
{% for key in keys %}
    c{{ loop.index0 }} AS {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM arrow_rows
