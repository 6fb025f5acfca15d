-- One model's rows of a predictions file, as they are stored. Nothing here depends on the rubric.
-- Text that is no number becomes NaN, which the checks refuse.
-- Grain: line.
WITH named AS (
    SELECT
        line,
        {{ roles.item_id | identifier }} AS item_id,
        {{ roles.label | identifier }}::VARCHAR AS raw_prediction,
        number({{ roles.score | identifier }}) AS score,
        number({{ roles.confidence | identifier }}) AS confidence,
        {% for key, column in others.items() if not key.startswith('p_') %}
            {{ column | identifier }} AS {{ ('pred_' ~ key) | identifier }},
        {% endfor %}
        nullif(map_from_entries([
            {% for key, column in others.items() if key.startswith('p_') %}
                ({{ key[2:] | literal }}, number({{ column | identifier }})),
            {% endfor %}
        ]::STRUCT(k VARCHAR, v DOUBLE)[]), map()) AS probabilities
    FROM raw
    {% if model_column %}WHERE {{ model_column | identifier }} = {{ model | literal }}{% endif %}
)

SELECT
    named.*,
    label_keys.meaning AS label_key,
    {{ blank_is_missing | literal }} AS blank_is_missing
FROM named
LEFT JOIN label_keys ON named.raw_prediction = label_keys.spelling
