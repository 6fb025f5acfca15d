-- A file's rows, each with the label whose column says yes. Several such labels make a list, and a
-- cell that is neither yes nor no is spelled out, so that the checks refuse both.
-- Grain: line.
SELECT
    *,
    nullif(array_to_string(list_filter(list_transform(
        [
            {% for label, cell in columns %}
                { 'label': {{ label | literal }}, 'cell': lower({{ cell | identifier }}) },
            {% endfor %}
        ],
        lambda part: CASE
            WHEN part.cell IN ({{ words[1] | map('literal') | join(', ') }}) THEN part.label
            WHEN part.cell NOT IN ({{ words[0] | map('literal') | join(', ') }}) THEN part.label || '=' || part.cell
        END
    ), lambda found: found IS NOT NULL), '|'), '') AS {{ column | identifier }}
FROM {{ source(relation) }}
