-- A source's cells as trimmed text, with NULL for an empty cell and without its empty rows.
-- NaN is an empty cell too, and a nested value becomes JSON.
-- Grain: line.

{# Trimming a set of characters is slow, so a cell with plain ASCII at both ends skips it. #}
{% macro tidy(cell) %}
CASE
    WHEN {{ cell }} >= '!' AND {{ cell }} < '~' AND ascii({{ cell }}[-1]) BETWEEN 33 AND 126
        THEN {{ cell }}
    ELSE nullif(trim({{ cell }}, {{ spaces | literal }}), '')
END
{% endmacro %}
WITH cells AS (
    SELECT
        {% for i in range(width) %}
            {% if i in floats %}
                CASE WHEN NOT isnan(c{{ i }}) THEN c{{ i }}::VARCHAR END AS c{{ i }},
            {% elif i in nested %}
                to_json(c{{ i }})::VARCHAR AS c{{ i }},
            {% else %}
                c{{ i }}::VARCHAR AS c{{ i }},
            {% endif %}
        {% endfor %}
        line::BIGINT AS line
    FROM {{ source('raw') }}
),

{% if width > 100 %}
    -- A CASE for each column runs faster, but takes quadratic time to plan.
    listed AS (
        SELECT
            line,
            list_transform(
                [{% for i in range(width) %}c{{ i }}, {% endfor %}],
                lambda cell: {{ tidy("cell") }}
            ) AS texts
        FROM cells
    )

    SELECT
        line,
        {% for i in range(width) %}
            texts[{{ loop.index }}] AS t{{ i }}{{ "," if not loop.last }}
        {% endfor %}
    FROM listed
    WHERE list_count(texts) > 0
{% else %}
    trimmed AS (
        SELECT
            line,
        {% for i in range(width) %}
            {{ tidy("c" ~ i) }} AS t{{ i }}{{ "," if not loop.last }}
        {% endfor %}
        FROM cells
    )

    SELECT *
    FROM trimmed
    WHERE coalesce(
        {% for i in range(width) %}
            t{{ i }}{{ "," if not loop.last }}
        {% endfor %}
    ) IS NOT NULL
{% endif %}
