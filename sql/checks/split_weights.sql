-- The sum, the sum of squares and the largest of each weighting's usable weights in each split.
-- Grain: weighting, split.
{{ config(materialized='table') }}
WITH usable AS (
    SELECT
        {% for name in weighting_names %}
            if(is_amount(amount_{{ loop.index0 }}), weight_{{ loop.index0 }}, NULL) AS usable_{{ loop.index0 }},
        {% endfor %}
        split,
        is_scored
    FROM {{ ref('items') }}
)

SELECT
    split,
    is_scored,
    count(*) AS n_items,
    unnest([
        {% for name in weighting_names %}
            {% set i = loop.index0 %}
            {
                'weighting': {{ name | literal }},
                'total': fsum(usable_{{ i }}),
                'squares': fsum(usable_{{ i }} * usable_{{ i }}),
                'largest': max(usable_{{ i }})
            },
        {% endfor %}
    ], recursive := TRUE)
FROM usable
GROUP BY split, is_scored
