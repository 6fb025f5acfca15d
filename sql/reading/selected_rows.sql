-- One table's rows for the selected model, reference version and split.
-- Grain: that of the table.
SELECT *
FROM {{ source(table) }}
WHERE
    model_version = {{ model | literal }}
    AND reference_version = {{ reference | literal }}
    AND split = {{ split | literal }}
    {% if weighted is defined %}AND weighting = {{ weighting | literal }}{% endif %}
{% if order is defined %}ORDER BY {{ order }}{% endif %}
{% if limit is defined and limit %}LIMIT {{ limit }}{% endif %}
