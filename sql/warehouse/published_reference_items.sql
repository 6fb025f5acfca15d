-- The reference rows as they were read, without the answers that are held back, or the `hidden`
-- columns, which could give those away.
-- Grain: reference_version, batch, line.
WITH marked AS (
    SELECT
        stored.*,
        parts.owner AS reference_version,
        parts.name AS batch,
        parts.path,
        coalesce(stored.split = 'test', FALSE) AND NOT {{ scores_test | literal }} AS is_held_back
    FROM {{ source('stored_references') }} AS stored
    INNER JOIN {{ source('internal.parts') }} AS parts ON stored.object = parts.object AND parts.kind = 'references'
)

SELECT
    * EXCLUDE (label)
    {% if hidden %}
        REPLACE (
            {% for name in hidden %}
                CASE WHEN NOT is_held_back THEN {{ name | identifier }} END
                    AS {{ name | identifier }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    {% endif %},
    CASE WHEN NOT is_held_back THEN label END AS label,
    CASE WHEN NOT is_held_back THEN is_flagged END AS unanswerable
FROM marked
