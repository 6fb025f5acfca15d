-- The items for which answers are drawn by chance. A large set is sampled, and a small one is gone
-- through several times. `n_voted` counts the items on which the models really voted.
-- Grain: draw.
{{ config(materialized='table') }}
WITH sampled AS (
    SELECT
        item_id,
        count(*) OVER () AS n_voted
    FROM {{ ref('model_votes') }}
    GROUP BY item_id
    ORDER BY md5_number_lower(item_id), item_id
    LIMIT 10000
)

SELECT
    sampled.item_id,
    sampled.n_voted,
    rounds.number || ' ' || sampled.item_id AS draw
FROM sampled
CROSS JOIN range(50) AS rounds (number)
WHERE rounds.number * sampled.n_voted < 10000
