-- A references file as it is stored. Nothing here depends on the rubric.
-- Grain: line.
WITH picked AS (
    SELECT
        line,
        {% for role, column in roles.items() %}
            {{ column | identifier }}::VARCHAR AS {{ role }},
        {% endfor %}
        {% for key, column in others.items() %}
            {{ column | identifier }} AS {{ ('ref_' ~ key) | identifier }},
        {% endfor %}
        {{ (roles.split is not none) | literal }} AS has_split
    FROM named
)

SELECT
    picked.* EXCLUDE (split, unanswerable, has_split),
    label_keys.meaning AS label_key,
    {{ decimal | literal }}::VARCHAR AS decimal_mark,
    picked.split AS split_text,
    picked.unanswerable AS flag_text,
    if(picked.has_split, splits.meaning, 'dev') AS split,
    if(picked.unanswerable IS NULL, FALSE, flags.meaning::BOOLEAN) AS is_flagged
FROM picked
LEFT JOIN label_keys ON picked.label = label_keys.spelling
LEFT JOIN splits ON picked.split = splits.spelling
LEFT JOIN flags ON picked.unanswerable = flags.spelling
