-- Whether each of a batch's test rows waits for a label, in the order of their ids, and which of the
-- `column_names` it has a cell in. A row of a behavioural test waits for none.
-- Grain: item_id.
SELECT
    {% for column in column_names %}
        bool_or({{ column | identifier }} IS NOT NULL) AS has_{{ loop.index0 }},
    {% endfor %}
    bool_and(
        NOT coalesce(is_flagged, TRUE) AND (label_key IS NULL OR label_key IN (
            SELECT words.label_key FROM {{ source('reference_words') }} AS words
            WHERE words.code IS NULL
        ))
        {% if has_tests %}AND ref_test_type IS NULL{% endif %}
    ) AS is_open
FROM {{ source('sealed_batch') }}
WHERE split = 'test'
GROUP BY item_id
ORDER BY item_id
