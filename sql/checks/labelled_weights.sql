-- One weighting's groups: how many items count in each, and under a draw, the weight of its rows beside the
-- weight that the drawn items stand for.
-- Grain: split, group.
SELECT
    pool.split,
    pool.group_{{ i }} AS group_name,
    {% if drawn_splits %}
        count(*) FILTER (
            if(pool.split IN ({{ drawn_splits | map('literal') | join(', ') }}), design.weight > 0, pool.is_labelled)
        ) AS n_items,
        fsum(pool.amount_{{ i }}) FILTER (design.item_id IS NOT NULL AND is_amount(pool.amount_{{ i }})) AS framed,
        fsum(pool.amount_{{ i }} * design.weight) FILTER (is_amount(pool.amount_{{ i }})) AS stood_for
    {% else %}
        count(*) FILTER (pool.is_labelled) AS n_items,
        NULL::DOUBLE AS framed,
        NULL::DOUBLE AS stood_for
    {% endif %}
FROM {{ ref('pool_rows') }} AS pool
{% if drawn_splits %}
    LEFT JOIN {{ source('design') }} ON pool.item_id = design.item_id
{% endif %}
WHERE pool.is_scored
GROUP BY pool.split, pool.group_{{ i }}
