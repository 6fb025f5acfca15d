-- A labeller's sheet, in an order that says nothing of the strata. In CSV, text that a spreadsheet
-- would run as a formula gets an apostrophe.
-- Grain: item_id.
{% from 'templates/spreadsheets.sql' import as_text %}
SELECT
    item_id,
    {% for key in column_names %}
        {% if is_csv %}
            left({{ as_text(('ref_' ~ key) | identifier) }}, 16000) AS {{ key | identifier }},
        {% else %}
            left({{ ('ref_' ~ key) | identifier }}, 16000) AS {{ key | identifier }},
        {% endif %}
    {% endfor %}
    NULL::VARCHAR AS label
FROM {{ source('stored_references') }}
SEMI JOIN {{ source('sheet_items') }} USING (item_id)
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY object, line) = 1
ORDER BY md5({{ salt | literal }} || item_id)
