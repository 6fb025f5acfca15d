-- The rows of each model's newest revision, or `with_earlier` of all, as they were read. A file's other columns
-- often have the right answer, so the `hidden` ones are empty for an item that any version holds back.
-- Grain: model_version, revision, path, line.
SELECT
    stored.*
    {% if hidden %}
        REPLACE (
            {% for name in hidden %}
                CASE WHEN held.plain_item_id IS NULL THEN stored.{{ name | identifier }} END
                    AS {{ name | identifier }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    {% endif %},
    stored.raw_prediction AS label,
    parts.owner AS model_version,
    parts.revision,
    parts.path
FROM {{ source('stored_predictions') }} AS stored
INNER JOIN {{ source('internal.parts') }} AS parts
    ON stored.object = parts.object AND parts.kind IN ('predictions'{% if with_earlier %}, 'earlier'{% endif %})
{% if hidden %}
    -- This is `plain_id` written out, since the warehouse's clients have none of the macros.
    LEFT JOIN {{ source('internal.held_back') }} AS held
        ON regexp_replace(stored.item_id, '^(-?[0-9]+)[.]0$', '\1') = held.plain_item_id
{% endif %}
