-- A batch's test rows, as the text that a seal covers.
-- Seals are kept in users' locks, so what this gives for the same rows must never change.
-- `copy` ends the names for the batch as it is now, where that is compared with the sealed one.
-- With `has_open_rows`, the rows that had no label when they were sealed are shown as they were then:
-- without a label, and with nothing in the columns that are open.
-- Grain: item_id.
SELECT DISTINCT
    item_id,
    [
        {% for column, kind, is_open in sealed_columns %}
            if(
                {{ 'is_open' if is_open else 'FALSE' }},
                '',
                {% if kind == 'number' %}
                    coalesce(printf('%.12g', number({{ column | identifier }}, decimal_mark)), '')
                {% else %}
                    coalesce({{ column | identifier }}::VARCHAR, '')
                {% endif %}
            ),
        {% endfor %}
        if(
            is_open,
            '',
            coalesce(label_key, ''){% if has_undecided %} || coalesce(', undecided ' || ref_undecided, ''){% endif %}
        ),
        if(is_flagged AND NOT is_open, 'yes', 'no')
    ] AS fields
FROM (
    SELECT
        *,
        {% if has_open_rows %}
            dense_rank() OVER (ORDER BY item_id) IN (SELECT place FROM {{ source('open_places') }})
        {% else %}
            FALSE
        {% endif %} AS is_open
    FROM {{ source('sealed_batch' ~ copy) }}
    WHERE split = 'test'
) AS tested
