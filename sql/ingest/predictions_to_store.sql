-- One model's rows of a predictions file, as they are stored. Nothing here depends on the rubric.
-- Text that is no number becomes NaN, which the checks refuse.
-- Beside the file's cells, `raw` has what its label means.
-- Grain: line.
WITH picked AS (
    SELECT
        line,
        is_failed,
        {{ roles.item_id | identifier }} AS item_id,
        {{ roles.trial | identifier }}::VARCHAR AS trial,
        {{ roles.label | identifier }}::VARCHAR AS raw_prediction,
        {% if roles.score %}
            if(is_failed, NULL, number(col_score, {{ decimal | literal }})) AS score,
        {% else %}
            NULL::DOUBLE AS score,
        {% endif %}
        {% if roles.confidence %}
            number(col_confidence, {{ decimal | literal }}) AS confidence,
        {% else %}
            NULL::DOUBLE AS confidence,
        {% endif %}
        {{ 'meant_label' if roles.label else 'NULL' }}::VARCHAR AS meaning,
        {% for key, column in others.items() if not key.startswith('p_') %}
            {{ column | identifier }} AS {{ ('pred_' ~ key) | identifier }},
        {% endfor %}
        {% if chances %}
            -- One expression for all the columns: one for each takes quadratic time to plan.
            list_transform(
                [{% for column in chances.values() %}{{ column | identifier }}, {% endfor %}],
                lambda cell: number(cell, {{ decimal | literal }})
            ) AS probabilities
        {% else %}
            NULL::MAP (VARCHAR, DOUBLE) AS probabilities
        {% endif %}
    FROM {{ source('raw') }}
)

SELECT
    picked.* EXCLUDE (meaning, probabilities),
    {% if not chances %}
        picked.probabilities,
    {% elif 'p_' in chances %}
        -- A struct's field cannot have an empty name.
        if(picked.is_failed, NULL, map(
            [{% for key in chances %}{{ key[2:] | literal }}, {% endfor %}], picked.probabilities
        )) AS probabilities,
    {% else %}
        -- Several times quicker than `map`, which looks for a repeated key in every row.
        if(picked.is_failed, NULL, {
            {% for key in chances %}
                {{ key[2:] | literal }}: picked.probabilities[{{ loop.index }}]{{ "," if not loop.last }}
            {% endfor %}
        }::MAP (VARCHAR, DOUBLE)) AS probabilities,
    {% endif %}
    if(picked.is_failed, NULL, picked.meaning) AS label_key,
    picked.is_failed OR {{ blank_is_missing | literal }} AS blank_is_missing
FROM picked
