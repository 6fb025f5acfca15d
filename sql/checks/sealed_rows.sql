-- A batch's test rows, as the text that a seal covers.
-- Seals are kept in users' locks, so what this gives for the same rows must never change.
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
FROM {{ rows }}
WHERE split = 'test'
