-- A table as a spreadsheet can hold it: lists and maps as JSON.
-- With `as_csv`, text that a spreadsheet would run as a formula gets an apostrophe.
-- Grain: that of the table.
-- noqa: disable=LT02
SELECT
    {% for column in target.columns %}
        {% if column.type.endswith(']') or column.type.startswith(('MAP', 'STRUCT')) %}
            to_json({{ column.name | identifier }})::VARCHAR
        {% elif as_csv and column.type == 'VARCHAR' %}
            if(
                regexp_matches({{ column.name | identifier }}, '^[=+\-@\t\r]')
                AND NOT regexp_full_match({{ column.name | identifier }}, '[+-][0-9.]*\n?'),
                chr(39) || {{ column.name | identifier }},
                {{ column.name | identifier }}
            )
        {% else %}
            {{ column.name | identifier }}
        {% endif %} AS {{ column.name | identifier }}{{ ',' if not loop.last }}
    {% endfor %}
FROM warehouse.main.{{ source(target.name) | identifier }}
