-- Each row of a pool under each label that some voter believes in, or once with none if no voter does.
-- Grain: pair, item_id, trials, belief.
{{ config(materialized='table') }}
SELECT
    pool.rowid AS row_number,
    pool.pair,
    pool.split,
    pool.answers,
    pool.share * pool.pool_weight AS weight,
    beliefs.code AS reference,
    coalesce(beliefs.chance, 0) AS chance
FROM {{ ref('pool_answers') }} AS pool
LEFT JOIN {{ ref('beliefs') }} ON pool.pair = beliefs.pair AND pool.item_id = beliefs.item_id
