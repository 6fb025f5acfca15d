-- Empty tables of the attached database `warehouse`, with the catalog's columns and types.
{% for target in targets %}
    CREATE OR REPLACE TABLE warehouse.main.{{ target.name }} (
        {% for column in target.columns %}
            {{ column.name | identifier }} {{ column.type }}{{ ',' if not loop.last }}
        {% endfor %}
    );
{% endfor %}
