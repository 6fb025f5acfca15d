-- A references file as it is stored. Nothing here depends on the rubric.
-- Grain: line.
WITH named AS (
    SELECT
        line,
        {% for role, column in roles.items() %}
            {{ column | identifier }}::VARCHAR AS {{ role }},
        {% endfor %}
        {% for key, column in others.items() %}
            {{ column | identifier }} AS {{ ('ref_' ~ key) | identifier }},
        {% endfor %}
        {{ (roles.split is not none) | literal }} AS has_split
    FROM raw
)

SELECT
    named.* EXCLUDE (split, unanswerable, has_split),
    label_keys.meaning AS label_key,
    named.split AS split_text,
    named.unanswerable AS flag_text,
    if(named.has_split, splits.meaning, 'dev') AS split,
    if(named.unanswerable IS NULL, FALSE, flags.meaning::BOOLEAN) AS is_flagged
FROM named
LEFT JOIN label_keys ON named.label = label_keys.spelling
LEFT JOIN splits ON named.split = splits.spelling
LEFT JOIN flags ON named.unanswerable = flags.spelling
