-- The rows of the pools that may be scored, with their weight under the headline weighting.
-- Where some row has no such weight, all count alike. So they do where the weights only say how the labelled
-- rows stand for the rest. That shows in the weighted mean of the labelled rows' weights, which is then the
-- pool's plain mean, and otherwise its weighted one.
-- Grain: item_id.
{% set i = headline_position %}
{% set weighting = weightings[i] %}
{% if weighting.column or weighting.by or weighting.per_unit %}
    WITH declared AS (
        SELECT
            *,
            {% if weighting.shares %}
                amount_{{ i }} * count(*) OVER (PARTITION BY split) / count(*) OVER (PARTITION BY split, group_{{ i }})
            {% elif weighting.per_unit %}
                1 / count(*) OVER (PARTITION BY split, unit)
            {% else %}
                amount_{{ i }}
            {% endif %} AS w
        FROM {{ ref('pool_rows') }}
        WHERE is_scored
    ),

    splits AS (
        SELECT
            split,
            ratio(fsum(w * w) FILTER (is_labelled), fsum(w) FILTER (is_labelled)) AS seen,
            bool_and(is_amount(w)) AND (
                {{ (weighting.shares or weighting.per_unit) and 'TRUE' or 'FALSE' }}
                OR split IN (NULL{% for name in drawn_splits %}, {{ name | literal }}{% endfor %})
                OR NOT coalesce(abs(seen - avg(w)) < abs(seen - ratio(fsum(w * w), fsum(w))), FALSE)
            ) AS is_weighted
        FROM declared
        GROUP BY split
    )

    SELECT
        declared.* EXCLUDE (w),
        if(splits.is_weighted, declared.w, 1) AS pool_weight
    FROM declared
    INNER JOIN splits USING (split)
{% else %}
    SELECT
        *,
        1::DOUBLE AS pool_weight
    FROM {{ ref('pool_rows') }}
    WHERE is_scored
{% endif %}
