-- `raw` for a delimited file that has nothing to trim and no empty row.
-- Grain: line.
CREATE OR REPLACE TEMP TABLE raw AS
SELECT
    rowid + 2 AS line,
{% for key in keys %}
    c{{ loop.index0 }} AS {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM csv_cells
