-- A batch with the first labels that other batches bring it, and without those that it brings to others.
-- A file other than a labeller's sheet also fills the item's other empty cells.
-- Grain: line.
{% set labelling = ['label', 'label_key', 'flag_text', 'is_flagged'] %}
WITH brought AS (
    SELECT * FROM {{ ref('first_labels') }}
    WHERE home_object = {{ object | literal }}
    QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY is_blank, position, line) = 1
)

SELECT
    {% for column in added %}
        if(brought.is_sheet, NULL, brought.{{ column | identifier }}) AS {{ column | identifier }},
    {% endfor %}
    stored.* EXCLUDE (object) REPLACE (
        {% for column in filled %}
            coalesce(
                stored.{{ column | identifier }}, if(brought.is_sheet, NULL, brought.{{ column | identifier }})
            ) AS {{ column | identifier }},
        {% endfor %}
        {% for column in labelling %}
            if(NOT brought.is_blank, brought.{{ column }}, stored.{{ column }})
                AS {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    )
FROM {{ source('stored_batch') }} AS stored
LEFT JOIN brought ON stored.item_id = brought.item_id
ANTI JOIN {{ ref('first_labels') }} AS moved ON stored.object = moved.object AND stored.line = moved.line
ORDER BY stored.line
