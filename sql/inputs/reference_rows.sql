-- A reference version's rows, with each weighting's group and amount, and the multiplier of costs.
-- A few rows are quicker to keep than to plan again for each query that reads them.
-- Grain: batch, line; or item_id, where repeated rows are left out.
{{ config(materialized='table' if is_small else 'view') }}
SELECT
    coded.*,
    {% for column, by in weighting_columns %}
        {% set i = loop.index0 %}
        {% if by %}
            groups_{{ i }}.name AS group_{{ i }},
            groups_{{ i }}.amount AS amount_{{ i }},
        {% else %}
            NULL::VARCHAR AS group_{{ i }},
            {% if column %}number(coded.weight_text_{{ i }}, coded.decimal_mark){% else %}1::DOUBLE{% endif %} AS amount_{{ i }},
        {% endif %}
    {% endfor %}
    {% if multiplier %}number(coded.multiplier_text, coded.decimal_mark){% else %}1::DOUBLE{% endif %} AS multiplier
FROM {{ ref('coded_references' ~ copy) }} AS coded
{% for column, by in weighting_columns %}
    {% if by %}
        LEFT JOIN {{ source('weight_groups' ~ copy) }} AS groups_{{ loop.index0 }}
            ON
                groups_{{ loop.index0 }}.weighting = {{ loop.index0 }}
                AND coded.group_text_{{ loop.index0 }} = groups_{{ loop.index0 }}.spelling
    {% endif %}
{% endfor %}
