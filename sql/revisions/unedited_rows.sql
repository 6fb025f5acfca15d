-- A batch's stored rows as they are today, but with the labels that they had before some edits.
-- Grain: line.
SELECT
    stored.* EXCLUDE (object) REPLACE (
        {% if has_undecided %}
            if(undone.item_id IS NULL, stored.ref_undecided, undone.undecided) AS ref_undecided,
        {% endif %}
        if(undone.item_id IS NULL, stored.label_key, undone.label_key) AS label_key,
        coalesce(undone.is_flagged, stored.is_flagged) AS is_flagged
    )
FROM {{ source(rows) }} AS stored
LEFT JOIN {{ source('undone_labels') }} AS undone ON stored.item_id = undone.item_id
