-- What each annotator said of each open item. `value` is NULL where the text is no value of the
-- field, or where one annotator gave several. `place` is set where values have an order.
-- Grain: field, item_id, annotator.
{{ config(materialized='table') }}
WITH said AS (
    SELECT
        NULL::VARCHAR AS field,
        NULL::VARCHAR AS item_id,
        NULL::VARCHAR AS annotator,
        NULL::VARCHAR AS value,
        NULL::DOUBLE AS place
    WHERE FALSE
    {% if has_annotations and multi_label %}
        UNION ALL
        SELECT
            'label' AS field,
            item_id,
            annotator,
            CASE WHEN code = unanswerable_code() THEN '(unanswerable)' WHEN is_label(code) THEN name END AS value,
            NULL AS place
        FROM {{ ref('annotated_sets') }}
        -- A set that leaves a label undecided can be held against another only label by label.
        WHERE NOT coalesce(is_label(code) AND len(undecided_labels) > 0, FALSE)
    {% elif has_annotations %}
        UNION ALL
        SELECT
            'label' AS field,
            stored.item_id,
            stored.ref_annotator AS annotator,
            code_names.name AS value,
            if({{ is_ordered | literal }} AND is_label(code_names.code), code_names.code, NULL) AS place
        FROM {{ source('panel_annotations') }} AS stored
        LEFT JOIN {{ source('reference_words') }} AS words ON stored.label_key = words.label_key
        LEFT JOIN {{ source('code_names') }} AS code_names
            ON code_names.code = if(stored.is_flagged, unanswerable_code(), words.code)
        -- An empty cell is no judgment, and nor is a label that the rubric ignores, which has no code.
        WHERE stored.label_key IS DISTINCT FROM words.label_key OR words.code IS NOT NULL OR stored.is_flagged
    {% endif %}
    {% for key in keys %}
        UNION ALL
        SELECT
            {{ key | literal }} AS field,
            stored.item_id,
            stored.ref_annotator AS annotator,
            known.value,
            known.place
        FROM {{ source('panel_annotations') }} AS stored
        LEFT JOIN {{ source('field_values') }} AS known
            ON known.field = {{ key | literal }} AND known.spelling = stored.{{ ('ref_' ~ key) | identifier }}::VARCHAR
        WHERE stored.{{ ('ref_' ~ key) | identifier }} IS NOT NULL
    {% endfor %}
)

SELECT
    said.field,
    said.item_id,
    open_items.unit,
    said.annotator,
    if(count(DISTINCT said.value) = 1, min(said.value), NULL) AS value,
    min(said.place) AS place
FROM said
INNER JOIN {{ ref('open_items') }} AS open_items ON said.item_id = open_items.item_id
GROUP BY said.field, said.item_id, open_items.unit, said.annotator
