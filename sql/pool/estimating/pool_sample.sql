-- The sample, with the cuts that each row lies in. `chance_weight` is how its chance of being sampled compares
-- with the others' in its stratum, and `weights` are what the rubric gives it besides.
-- A skipped row has no reference, and counts with the greatest weight that any other has.
-- Grain: pair, item_id, trials.
{{ config(materialized='table') }}
SELECT
    pool.pair,
    pool.split,
    pool.stratum,
    pool.has_draw,
    hash(pool.stratum, pool.unit) AS unit,
    pool.answers,
    pool.reference,
    pool.share,
    pool.multiplier,
    if(pool.has_draw, 1, items.weight_{{ headline_position }}) AS chance_weight,
    [
        {% for i in asked_weightings %}
            {% set own = 'items.weight_' ~ i ~ ' / items.stands_for' %}
            if(pool.has_draw, coalesce({{ own }}, max({{ own }}) OVER (PARTITION BY pool.split)), 1),
        {% endfor %}
    ] AS weights,
    if(pool.is_inside, [
        {% for _, column in cut_by %}
            hash('cut', {{ loop.index }}, pool.pair, pool.split, {{ 'pool.' if not loop.first }}{{ column }}),
        {% endfor %}
    ], []) AS cuts
FROM {{ ref('placed_pool') }} AS pool
LEFT JOIN {{ ref('items') }} ON pool.item_id = items.item_id
WHERE pool.is_sampled AND pool.split NOT IN (''{% for name in unused_splits %}, {{ name | literal }}{% endfor %})
