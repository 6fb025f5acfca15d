-- A source's cells as trimmed text, with NULL for an empty cell and without its empty rows.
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
    {{ cells }}
),

{% if keys | length > 100 %}
    -- A CASE for each column runs faster, but takes quadratic time to plan.
    listed AS (
        SELECT
            line,
            list_transform(
                [{% for key in keys %}c{{ loop.index0 }}, {% endfor %}],
                lambda cell: {{ tidy("cell") }}
            ) AS texts
        FROM cells
    )

    SELECT
        line,
        {% for key in keys %}
            texts[{{ loop.index }}] AS {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
        {% endfor %}
    FROM listed
    WHERE list_count(texts) > 0
{% else %}
    trimmed AS (
        SELECT
            line,
        {% for key in keys %}
            {{ tidy("c" ~ loop.index0) }} AS {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
        {% endfor %}
        FROM cells
    )

    SELECT *
    FROM trimmed
    WHERE coalesce(
        {% for key in keys %}
            {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
        {% endfor %}
    ) IS NOT NULL
{% endif %}
