-- Stored parts whose files are gone, and most of whose items have arrived again in other files.
-- Grain: object.
WITH arrived AS (
    SELECT DISTINCT item_id FROM {{ arrived }}
)

SELECT gone.object
FROM {{ gone }} AS gone
LEFT JOIN arrived ON gone.item_id = arrived.item_id
GROUP BY gone.object
HAVING count(arrived.item_id) > count(*) / 2
