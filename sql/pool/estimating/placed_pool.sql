-- Each row of a pool in its stratum.
-- A draw's sample is its drawn rows, skipped or not, and rows that came after it have no stratum.
-- Without a draw, the sample is the labelled rows, and the strata are chosen after the fact.
-- Grain: pair, item_id, trials.
{{ config(materialized='table') }}
WITH placed AS (
    SELECT
        pool.*,
        {% if drawn_splits %}
            pool.split IN ({{ drawn_splits | map('literal') | join(', ') }}) AS has_draw,
            if(has_draw, design.stratum, coalesce(later.stratum, 0)) AS stratum,
            if(has_draw, coalesce(design.is_drawn, FALSE), pool.reference IS NOT NULL) AS is_sampled
        {% else %}
            FALSE AS has_draw,
            coalesce(later.stratum, 0) AS stratum,
            pool.reference IS NOT NULL AS is_sampled
        {% endif %}
    FROM {{ ref('pool_answers') }} AS pool
    {% if drawn_splits %}
        LEFT JOIN {{ source('design') }} ON pool.item_id = design.item_id
    {% endif %}
    LEFT JOIN {{ source('post_strata') }} AS later
        ON pool.pair = later.pair AND pool.split = later.split AND hash(pool.unit) = later.unit_code
)

SELECT placed.* FROM placed
LEFT JOIN {{ ref('late_batches') }} AS late ON placed.split = late.split AND placed.batch = late.batch
WHERE placed.stratum IS NOT NULL AND (placed.has_draw OR (placed.is_inside AND late.batch IS NULL))
