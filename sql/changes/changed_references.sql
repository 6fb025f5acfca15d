-- The labelled items that differ between two reference versions. Held-back labels stay hidden.
-- Grain: item_id.
WITH older AS (
    SELECT * FROM {{ source('earlier_rows') }}
    WHERE reference IS NOT NULL
),

newer AS (
    SELECT * FROM {{ source('later_rows') }}
    WHERE reference IS NOT NULL
),

changed AS (
    SELECT
        item_id,
        coalesce(newer.split, older.split) AS split,
        coalesce(newer.batch, older.batch) AS batch,
        older.reference AS old_code,
        newer.reference AS new_code,
        {% if multi_label %}
            older.reference_name AS old_name,
            newer.reference_name AS new_name,
        {% endif %}
        coalesce(older.is_scored, TRUE) AND coalesce(newer.is_scored, TRUE) AS is_shown
    FROM older
    FULL JOIN newer USING (item_id)
    WHERE older.reference IS DISTINCT FROM newer.reference
)

SELECT
    {{ older | literal }} AS from_version,
    {{ newer | literal }} AS to_version,
    changed.item_id,
    CASE
        WHEN changed.old_code IS NULL THEN 'added'
        WHEN changed.new_code IS NULL THEN 'removed'
        WHEN NOT is_label(changed.new_code) THEN 'now_unanswerable'
        WHEN NOT is_label(changed.old_code) THEN 'now_answerable'
        ELSE 'relabelled'
    END AS change,
    if(changed.is_shown, {{ 'changed.old_name' if multi_label else 'old_names.name' }}, NULL) AS from_label,
    if(changed.is_shown, {{ 'changed.new_name' if multi_label else 'new_names.name' }}, NULL) AS to_label,
    changed.split,
    changed.batch
FROM changed
LEFT JOIN {{ source('code_names') }} AS old_names ON changed.old_code = old_names.code
LEFT JOIN {{ source('code_names') }} AS new_names ON changed.new_code = new_names.code
