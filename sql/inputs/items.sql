-- The labelled items, with their weight under each weighting. Shares and units' votes are settled
-- over the whole version and split, before any slicing and whatever a model covers.
-- Grain: item_id.
WITH weighed AS (
    SELECT
        {% for weighting in weightings %}
            {% set i = loop.index0 %}
            {% if weighting.shares %}
                amount_{{ i }} * count(*) OVER (PARTITION BY split) / count(*) OVER (PARTITION BY split, group_{{ i }})
            {% elif weighting.per_unit %}
                1 / count(*) OVER (PARTITION BY split, unit)
            {% else %}
                amount_{{ i }}
            {% endif %} AS weight_{{ i }},
        {% endfor %}
        *
    FROM {{ ref('reference_rows') }}
    WHERE reference IS NOT NULL AND split IS NOT NULL
)

-- An item of doubtful difficulty has no share of its own. It weighs as little as the lightest other.
SELECT
    *
    {% if floored %}
        REPLACE (
            {% for i, names in floored %}
                if(
                    group_{{ i }} IN ({{ names | map('literal') | join(', ') }}),
                    coalesce(min(if(amount_{{ i }} > 0, weight_{{ i }}, NULL)) OVER (PARTITION BY split), 1),
                    weight_{{ i }}
                ) AS weight_{{ i }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    {% endif %}
FROM weighed
