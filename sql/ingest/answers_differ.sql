-- Items whose answer was changed, taken away, or added to a file that was there before.
-- Grain: one row.
WITH answers_by_owner AS (
    SELECT
        bool_or(owner = 'left') AS was_given,
        bool_or(owner = 'rewritten') AS is_rewritten,
        bool_or(owner = 'added') AS is_added
    FROM revised_rows
    GROUP BY item_id, content
)

SELECT bool_or(if(was_given, NOT (is_rewritten OR is_added), is_rewritten)) AS answers_differ
FROM answers_by_owner
