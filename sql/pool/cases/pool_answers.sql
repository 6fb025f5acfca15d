-- Every row of a pool, with the answers of each subject: one model, or a baseline `_a` and a candidate `_b`.
-- Rows with the same `answers` differ only in their labels. One `is_inside` if the models have its batch.
-- Grain: pair, item_id, and each trial of one model with each of the other.
{{ config(materialized='table') }}
{% set roles = {-1: 'baseline', 1: 'candidate'} %}
SELECT
    subjects.pair,
    pool.split,
    pool.batch,
    pool.item_id,
    coalesce(pool.unit, pool.item_id) AS unit,
    pool.reference,
    pool.pool_weight,
    if(is_amount(pool.multiplier), pool.multiplier, NULL) AS multiplier,
    {% for i in range(n_slices) %}pool.slice_{{ i }}, {% endfor %}
    {% for _, s in sides %}
        coalesce(given{{ s }}.predicted, missing_code())::SMALLINT AS predicted{{ s }},
    {% endfor %}
    1
    {% for _, s in sides %}
        * coalesce(given{{ s }}.share, 1)
    {% endfor %}
        AS share,
    {% for _, s in sides %}
        own{{ s }}.batch IS NOT NULL {{ 'AS is_inside,' if loop.last else 'AND' }}
    {% endfor %}
    hash(
        {% for _, s in sides %}
            hash(coalesce(given{{ s }}.predicted, missing_code()), '{{ s }}'),
        {% endfor %}
        subjects.pair
    ) AS answers
FROM {{ ref('weighed_pool') }} AS pool
INNER JOIN {{ source('subjects') }} ON pool.split = subjects.split
{% for side, s in sides %}
    LEFT JOIN {{ source('covered') }} AS own{{ s }}
        ON subjects.{{ roles[side] }} = own{{ s }}.pair AND pool.batch = own{{ s }}.batch
    LEFT JOIN (
        FROM {{ ref('answers') }}
        WHERE pair IN (SELECT {{ roles[side] }} FROM {{ source('subjects') }})
    ) AS given{{ s }} ON subjects.{{ roles[side] }} = given{{ s }}.pair AND pool.item_id = given{{ s }}.item_id
{% endfor %}
