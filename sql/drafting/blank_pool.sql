-- A pool as its file of references will have it. Text that a spreadsheet would run as a formula gets an apostrophe.
-- Grain: the item's id.
{% from 'templates/spreadsheets.sql' import as_text %}
SELECT
{% for column, title in titles %}
        {% if column == label_column %}
            NULL::VARCHAR
        {% elif column == key %}
            {{ column | identifier }}
        {% else %}
            {{ as_text(column | identifier) }}
        {% endif %}
            AS {{ title | identifier }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ source('surveyed_rows') }}
ORDER BY line
