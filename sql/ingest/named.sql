-- The file's cells under the contract's names. A call failed if its tool says so, or if the field
-- that should hold its answer is not there at all.
-- Grain: line.
{% import 'templates/json_fields.sql' as field %}
SELECT
    {% for name, cell in cell_map.items() %}
        {% if cell.pointer %}
            {{ field.text_of(cell.column | identifier, cell.pointer | literal) }}
                AS {{ ('col_' ~ name) | identifier }},
        {% else %}
            {{ cell.column | identifier }}::VARCHAR AS {{ ('col_' ~ name) | identifier }},
        {% endif %}
    {% endfor %}
    {% if failures %}
        {{ failures.column | identifier }} IS NOT NULL AS is_failed,
    {% elif 'label' in cell_map and cell_map['label'].pointer %}
        NOT {{ field.is_there(cell_map.label.column | identifier, cell_map.label.pointer | literal) }} AS is_failed,
    {% else %}
        FALSE AS is_failed,
    {% endif %}
    line
FROM {{ source('raw') }}
