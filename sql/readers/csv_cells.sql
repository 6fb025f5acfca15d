-- The cells of a delimited file in which the header is line 1 and every other line is one row.
-- Grain: line, which is `rowid` + 2. Numbering the rows here would hold the load to one thread.
CREATE OR REPLACE TEMP TABLE csv_cells AS
SELECT *
FROM read_csv(
    {{ path }},
    auto_detect = false,
    hive_partitioning = false,
    compression = 'none',
    header = true,
    delim = {{ delimiter | literal }},
    quote = '"',
    escape = '"',
    strict_mode = true,
    columns = {
        {% for i in range(width) %}
            'c{{ i }}': 'VARCHAR'{{ "," if not loop.last }}
        {% endfor %}
    }
)
