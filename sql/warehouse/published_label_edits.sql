-- Each label that was changed in place, without the labels of an item that is held back.
-- Grain: edit, item_id.
WITH marked AS (
    SELECT
        stored.*,
        edits.* EXCLUDE (object),
        {% if scores_test %}
            FALSE AS is_held_back
        {% else %}
            stored.split = 'test'
            {% if tested %}OR plain_id(stored.item_id) IN ({{ tested }}){% endif %} AS is_held_back
        {% endif %}
    FROM {{ source('stored_label_edits') }} AS stored
    INNER JOIN {{ source('edit_rows') }} AS edits ON stored.object = edits.object
)

SELECT
    * REPLACE (
        if(is_held_back, NULL, old_label) AS old_label,
        if(is_held_back, NULL, new_label) AS new_label
    )
FROM marked
