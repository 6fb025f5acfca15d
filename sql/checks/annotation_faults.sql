-- Annotation rows that name no item or annotator, or that contradict the same annotator.
-- Grain: item_id, annotator.
SELECT
    '' AS owner,
    'annotations_are_sound' AS check_name,
    1 AS n,
    min(line) AS line,
    format('item {} by {} ({} {})', quoted(item_id), quoted(ref_annotator), {{ name | literal }}, min(line)) AS example
FROM {{ source('annotation_file') }}
GROUP BY item_id, ref_annotator
HAVING
    item_id IS NULL OR ref_annotator IS NULL
    OR count(DISTINCT hash(
        {% for key in keys %}{{ ('ref_' ~ key) | identifier }}, {% endfor %}
        label_key
    )) > 1
