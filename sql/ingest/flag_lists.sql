-- A file's rows, each with the list of the labels whose columns say yes, and of those whose columns are
-- empty. A row with nothing in any of them has no list. A cell that is neither yes nor no is spelled
-- out in the list, so that the checks name it.
-- Grain: line.
WITH flags AS (
    SELECT
        *,
        [{% for label, cell in columns %}{{ cell | identifier }}, {% endfor %}] AS cells,
        [{% for label, cell in columns %}{{ label | literal }}, {% endfor %}] AS names
    FROM {{ source(relation) }}
)

SELECT
    * EXCLUDE (cells, names),
    if(list_count(cells) = 0, NULL, to_json(list_filter(list_transform(
        range(1, len(cells) + 1),
        lambda i: CASE
            WHEN cells[i] = '0' THEN NULL
            WHEN lower(cells[i]) IN ({{ words[1] | map('literal') | join(', ') }}) THEN names[i]
            WHEN lower(cells[i]) NOT IN ({{ words[0] | map('literal') | join(', ') }})
                THEN names[i] || '=' || cells[i]
        END
    ), lambda found: found IS NOT NULL))::VARCHAR) AS {{ column | identifier }},
    if(
        list_count(cells) IN (0, len(cells)),
        NULL,
        to_json(list_where(names, list_transform(cells, lambda cell: cell IS NULL)))::VARCHAR
    ) AS {{ (column ~ '_blanks') | identifier }}
FROM flags
