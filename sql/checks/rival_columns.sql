-- Other columns of a model's files that could be its answers: most of their cells are labels, and
-- some differ from `label`. With more than two labels, the likeliest `p_<label>` is such a column.
-- Grain: owner, name.
WITH own AS NOT MATERIALIZED (
    SELECT
        parts.owner,
        words.code,
        words.column_key,
        stored.*
    FROM {{ source('wider_predictions') }} AS stored
    INNER JOIN {{ source('prediction_rows_parts' ~ '_of_checked_rows') }} AS parts ON stored.object = parts.object
    INNER JOIN {{ source('answer_words') }} AS words ON stored.label_key = words.label_key
),

spellings AS (
    SELECT
        spelling,
        min(code) AS code
    FROM (
        SELECT
            label_key AS spelling,
            code
        FROM {{ source('answer_words') }}
        UNION
        SELECT
            lower(raw_prediction) AS spelling,
            code
        FROM own
    ) AS known
    GROUP BY spelling
),

cells AS (
    SELECT
        owner,
        code,
        unnest([{% for key in keys %}{{ key | literal }}, {% endfor %}]::VARCHAR[]) AS name,
        unnest([
            {% for key in keys %}
                {{ ('pred_' ~ key) | identifier }},
            {% endfor %}
        ]::VARCHAR[]) AS cell
    FROM own
)

SELECT
    cells.owner,
    cells.name
FROM cells
LEFT JOIN spellings ON lower(if(strlen(cells.cell) <= 200, cells.cell, NULL)) = spellings.spelling
GROUP BY cells.owner, cells.name
HAVING
    2 * count(spellings.code) > count(cells.cell)
    AND bool_or(spellings.code != cells.code)
    -- A perfect model's column `correct` is true throughout.
    AND NOT bool_and(spellings.spelling IN ('1', '1.0', 'true', 'yes'))
UNION ALL
SELECT DISTINCT
    owner,
    'p_<label>' AS name
FROM own
WHERE
    getvariable('n_labels') > 2 AND cardinality(probabilities) >= getvariable('n_labels')
    AND probabilities[column_key] < list_max(map_values(probabilities))
