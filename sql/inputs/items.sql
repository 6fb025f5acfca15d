-- The labelled items, with their weight under each weighting. Shares and units' votes are settled
-- over the whole version and split, before any slicing and whatever a model covers.
-- In the `drawn_splits` only the drawn items count, and each weighs as the rows that it `stands_for`.
-- Grain: item_id.
WITH counted AS (
    SELECT
        refs.*,
        {% if drawn_splits %}coalesce(drawn.weight, 1){% else %}1{% endif %} AS stands_for
    FROM {{ ref('reference_rows') }} AS refs
    {% if drawn_splits %}
        LEFT JOIN {{ source('design') }} AS drawn ON refs.item_id = drawn.item_id AND drawn.weight IS NOT NULL
    {% endif %}
    WHERE
        refs.reference IS NOT NULL AND refs.split IS NOT NULL
        {% if drawn_splits %}
            AND (drawn.weight IS NOT NULL OR refs.split NOT IN ({{ drawn_splits | map('literal') | join(', ') }}))
        {% endif %}
),

weighed AS (
    SELECT
        {% for weighting in weightings %}
            {% set i = loop.index0 %}
            stands_for
            * {% if weighting.shares %}
                amount_{{ i }} * sum(stands_for) OVER (PARTITION BY split)
                / sum(stands_for) OVER (PARTITION BY split, group_{{ i }})
            {% elif weighting.per_unit %}
                1 / count(*) OVER (PARTITION BY split, unit)
            {% else %}
                amount_{{ i }}
            {% endif %} AS weight_{{ i }},
        {% endfor %}
        *
    FROM counted
)

-- An item of doubtful difficulty has no share of its own. It weighs as little as the lightest other.
SELECT
    *
    {% if floored %}
        REPLACE (
            {% for i, names in floored %}
                if(
                    group_{{ i }} IN ({{ names | map('literal') | join(', ') }}),
                    stands_for
                    * coalesce(
                        min(if(amount_{{ i }} > 0, weight_{{ i }} / stands_for, NULL)) OVER (PARTITION BY split), 1
                    ),
                    weight_{{ i }}
                ) AS weight_{{ i }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    {% endif %}
FROM weighed
