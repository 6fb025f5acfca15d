-- The scored items, numbered in the order of their ids.
-- Grain: item_id.
CREATE OR REPLACE TEMP TABLE response_items AS
SELECT
    item_id,
    min(split) AS split,
    coalesce(max(weight), 0) AS weight,
    (row_number() OVER (ORDER BY item_id) - 1)::INTEGER AS position
FROM {{ stored }}
GROUP BY item_id
