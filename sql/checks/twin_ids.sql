-- Reference ids that differ only by letter case or leading zeros.
-- Grain: the id, loosely spelled.
SELECT
    '' AS owner,
    'ids_are_spelled_alike' AS check_name,
    1 AS n,
    min(line) AS line,
    quoted(min(item_id)) || ' and ' || quoted(max(item_id)) AS example
FROM {{ ref('reference_rows') }}
GROUP BY loose_id(item_id)
HAVING min(item_id) != max(item_id)
