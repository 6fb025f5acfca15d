-- A source's cells as trimmed text, with NULL for an empty cell and without its empty rows.
-- Grain: line.
CREATE OR REPLACE TEMP TABLE raw AS
WITH cells AS (
    {{ cells }}
),

trimmed AS (
    SELECT
        line
        {%- for key in keys %}
        {%- set cell = "c" ~ loop.index0 %},
        -- Trimming a set of characters is slow, and few cells need it.
        CASE
            WHEN {{ cell }} >= '!' AND {{ cell }} < '~' AND ascii({{ cell }}[-1]) BETWEEN 33 AND 126
                THEN {{ cell }}
            ELSE nullif(trim({{ cell }}, {{ spaces | literal }}), '')
        END AS {{ ("col_" ~ key) | identifier }}
        {%- endfor %}
    FROM cells
)

SELECT *
FROM trimmed
WHERE coalesce(
    {%- for key in keys %}
    {{ ("col_" ~ key) | identifier }}{{ "," if not loop.last }}
    {%- endfor %}
) IS NOT NULL
