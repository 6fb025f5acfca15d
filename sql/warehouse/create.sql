-- One table or view of the warehouse, with the catalog's columns, types and comments.
{% set kind = 'VIEW' if target.is_view else 'TABLE' %}
CREATE {{ kind }} warehouse.main.{{ target.name }} AS
SELECT
{% for column in target_columns %}
        {{ (column.name if query else none) | identifier }}::{{ column.type }}
            AS {{ column.name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
{% if query %}
    FROM (
        {{ query }}
        {% for name in target.added %}UNION ALL BY NAME (SELECT NULL AS {{ name | identifier }} WHERE FALSE){% endfor %}
    )
    {% if not target.is_view %}ORDER BY {{ target.grain | map('identifier') | join(', ') }}{% endif %}
{% else %}
    WHERE FALSE
{% endif %};

COMMENT ON {{ kind }} warehouse.main.{{ target.name }} IS {{ target.about | literal }};
{% for column in target_columns %}
    COMMENT ON COLUMN warehouse.main.{{ target.name }}.{{ column.name | identifier }} IS {{ column.about | literal }};
{% endfor %}
