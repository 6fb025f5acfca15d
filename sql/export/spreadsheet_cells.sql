-- A table as a spreadsheet can hold it: lists and maps as JSON.
-- With `as_csv`, text that a spreadsheet would run as a formula gets an apostrophe.
-- Grain: that of the table.
-- noqa: disable=LT02
{% from 'templates/spreadsheets.sql' import as_text %}
SELECT
    {% for column in target.columns %}
        {% if column.type.endswith(']') or column.type.startswith(('MAP', 'STRUCT')) %}
            to_json({{ column.name | identifier }})::VARCHAR
        {% elif as_csv and column.type == 'VARCHAR' %}
            {{ as_text(column.name | identifier) }}
        {% else %}
            {{ column.name | identifier }}
        {% endif %} AS {{ column.name | identifier }}{{ ',' if not loop.last }}
    {% endfor %}
FROM {{ source(target.name) | identifier }}
