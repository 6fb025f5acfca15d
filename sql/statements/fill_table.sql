-- Fills a table of the warehouse from a query, or makes one of its views. `stored_scans` are the query's
-- sources among the store's objects, written out since a view outlives this connection.
-- noqa: disable=LT02
{% if target.is_view %}
CREATE OR REPLACE VIEW warehouse.main.{{ target.name }} AS
{% else %}
INSERT INTO warehouse.main.{{ target.name }}
{% endif %}
{% for name, scan in stored_scans.items() %}
{{ 'WITH' if loop.first else ',' }} {{ name }} AS NOT MATERIALIZED (SELECT * FROM {{ scan }})
{% endfor %}
SELECT
    {% for column in target.columns %}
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
{% endif %}
