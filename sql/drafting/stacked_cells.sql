-- The cells of some columns of a file, one below the other.
-- Grain: a row of the file, name.
SELECT
    unnest([{{ keys | map('literal') | join(', ') }}]) AS name,
    unnest([
        {% for key in keys %}
            {{ ("col_" ~ key) | identifier }},
        {% endfor %}
    ]) AS cell
FROM {{ source('surveyed_rows') }}
