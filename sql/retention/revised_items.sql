-- Items whose answer was changed or taken away, or, `with_additions`, added to a file that was there
-- before. In `revised_rows`, the owner `left` has the shards that are replaced, `rewritten` and `added` the
-- new ones, and `kept` any deleted shards that would stay.
-- Grain: item_id.
WITH answers AS (
    SELECT
        item_id,
        trial,
        is_failed,
        bool_or(owner = 'left') AS was_given,
        bool_or(owner = 'rewritten') AS is_rewritten,
        bool_or(owner = 'added') AS is_added,
        bool_or(owner = 'kept') AS is_kept
    FROM {{ source('revised_rows') }}
    GROUP BY item_id, trial, is_failed, content
)

SELECT item_id FROM answers
WHERE if(was_given, NOT (is_rewritten OR is_added), is_rewritten AND {{ with_additions | literal }})
UNION
SELECT item_id FROM answers
WHERE NOT is_failed
GROUP BY item_id, trial
HAVING bool_or(is_kept) AND bool_or((is_rewritten OR is_added) AND NOT is_kept)
