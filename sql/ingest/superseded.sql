-- Stored parts whose files are gone, and whose items have arrived again in other files: all of them,
-- or with `most_will_do` more than half.
-- Grain: object.
WITH arrived AS (
    SELECT DISTINCT item_id FROM {{ arrived }}
)

SELECT gone.object
FROM {{ gone }} AS gone
LEFT JOIN arrived ON gone.item_id = arrived.item_id
GROUP BY gone.object
HAVING count(arrived.item_id) {% if most_will_do %}> count(*) / 2{% else %}= count(*){% endif %}
