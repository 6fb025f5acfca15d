-- What was said of each item's features: once by the references, or once by each annotator.
-- Grain: item_id, feature, annotator.
SELECT
    NULL::VARCHAR AS item_id,
    NULL::VARCHAR AS feature,
    NULL::VARCHAR AS annotator,
    NULL::VARCHAR AS spelling
WHERE FALSE
{% for key, kind in sources.items() %}
    UNION ALL
    SELECT
        item_id,
        {{ key | literal }} AS feature,
        {% if kind == 'annotations' %}ref_annotator{% else %}''{% endif %} AS annotator,
        {{ ('ref_' ~ key) | identifier }} AS spelling
    FROM {{ source('feature_annotations' if kind == 'annotations' else 'stored_batch') }}
    WHERE {{ ('ref_' ~ key) | identifier }} IS NOT NULL
{% endfor %}
