-- Unmatched predictions whose id is a reference's but for letter case or leading zeros.
-- It reads the rows that are being scored or, `is_checking`, a new model's and every version's.
-- Grain: owner, item_id.
{% set predictions = source('checked_rows') if is_checking else ref('prediction_rows') %}
{% set references = source('known_references') if is_checking else ref('reference_rows') %}
WITH unmatched AS (
    SELECT * FROM {{ predictions }}
    ANTI JOIN {{ references }} USING (item_id)
)

SELECT
    unmatched.owner,
    'ids_are_spelled_alike' AS check_name,
    1 AS n,
    min(unmatched.line) AS line,
    quoted(unmatched.item_id) || ' and ' || quoted(min(refs.item_id)) AS example
FROM unmatched
INNER JOIN {{ references }} AS refs ON loose_id(unmatched.item_id) = loose_id(refs.item_id)
GROUP BY unmatched.owner, unmatched.item_id
