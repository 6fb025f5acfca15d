-- One table or view of the warehouse, with the catalog's columns, types and comments.
{% set kind = 'VIEW' if table.is_view else 'TABLE' %}
CREATE {{ kind }} warehouse.main.{{ table.name }} AS
SELECT
    {% for column in columns %}
        {{ (column.name if query else none) | identifier }}::{{ column.type }}
            AS {{ column.name | identifier }}{{ ',' if not loop.last }}
    {% endfor %}
{% if query %}
    FROM ({{ query }})
    {% if not table.is_view %}ORDER BY {{ table.grain | map('identifier') | join(', ') }}{% endif %}
{% else %}
    WHERE FALSE
{% endif %};

COMMENT ON {{ kind }} warehouse.main.{{ table.name }} IS {{ table.about | literal }};
{% for column in columns %}
    COMMENT ON COLUMN warehouse.main.{{ table.name }}.{{ column.name | identifier }} IS {{ column.about | literal }};
{% endfor %}
