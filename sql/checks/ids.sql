-- Rows with no id, and ids on several rows, in `checked_rows`. A failed call conflicts with nothing.
-- Grain: owner, and a repeated id or a row without one.
WITH repeated AS (
    -- Hashes are quicker to group than ids. Two that merely collide are told apart below.
    SELECT hash(hash(owner, trial), item_id) AS id_hash
    FROM {{ source('checked_rows') }}
    GROUP BY id_hash
    HAVING count(*) > 1
),

repeats AS (
    SELECT
        owner,
        item_id,
        count(*) AS n_rows,
        count(DISTINCT content) FILTER (NOT is_failed) > 1 AS conflicts,
        min(line) AS first_line,
        min_by(place || ' ' || line, (position, line), 3) AS places
    FROM {{ source('checked_rows') }}
    SEMI JOIN repeated ON hash(hash(owner, trial), item_id) = id_hash
    WHERE item_id IS NOT NULL
    GROUP BY owner, item_id, trial
    HAVING count(*) > 1
)

SELECT
    owner,
    if(conflicts, 'ids_never_conflict', 'no_duplicate_rows') AS check_name,
    if(conflicts, 1, n_rows - 1) AS n,
    first_line AS line,
    quoted(item_id) || ' (' || array_to_string(places, ', ') || ')' AS example
FROM repeats
UNION ALL
SELECT
    owner,
    'ids_are_present' AS check_name,
    1 AS n,
    line,
    place || ' ' || line AS example
FROM {{ source('checked_rows') }}
WHERE item_id IS NULL
