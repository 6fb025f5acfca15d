-- A batch's test rows, as the text that a seal covers.
-- Seals are kept in users' locks, so what this gives for the same rows must never change.
-- `copy` ends the names for the batch as it is now, where that is compared with the sealed one.
-- Grain: item_id.
SELECT DISTINCT
    item_id,
    [
        {% for column, kind in columns %}
            {% if kind == 'number' %}
                coalesce(printf('%.12g', number({{ column | identifier }}, decimal_mark)), ''),
            {% else %}
                coalesce({{ column | identifier }}::VARCHAR, ''),
            {% endif %}
        {% endfor %}
        coalesce(label_key, ''),
        if(is_flagged, 'yes', 'no')
    ] AS fields
FROM {{ source('sealed_batch' ~ copy) }}
WHERE split = 'test'
