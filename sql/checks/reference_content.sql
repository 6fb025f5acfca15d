-- The reference rows, with a hash of all in them that can move a figure.
-- Grain: position, line.
SELECT
    '' AS owner,
    position,
    place,
    line,
    item_id,
    NULL::VARCHAR AS trial,
    FALSE AS is_failed,
    hash(
        {% for i in range(n_weightings) %}amount_{{ i }}, group_{{ i }}, {% endfor %}
        {% for i in range(n_declared_slices) %}slice_{{ i }}, {% endfor %}
        {% if has_tests %}test_type, capability, case_id, expected_direction, watched_label, tolerance_text,{% endif %}
        {% if multi_label %}undecided,{% endif %}
        coalesce(reference::VARCHAR, label_key), is_flagged IS NULL, split, unit, multiplier
    ) AS content
FROM {{ ref('reference_rows') }}
