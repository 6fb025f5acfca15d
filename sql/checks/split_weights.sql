-- The largest usable weight of each weighting in each split that has one.
-- Grain: weighting, split.
WITH largest AS (
    SELECT
        split,
        unnest([
            {% for name in weighting_names %}
                {% set i = loop.index0 %}
                {
                    'weighting': {{ name | literal }},
                    'weight': max(if(is_amount(amount_{{ i }}), weight_{{ i }}, NULL))
                },
            {% endfor %}
        ], recursive := TRUE)
    FROM items
    GROUP BY split
)

SELECT
    weighting,
    split,
    weight
FROM largest
WHERE weight IS NOT NULL
