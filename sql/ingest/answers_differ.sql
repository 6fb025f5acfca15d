-- Whether an answer was changed, taken away, or added to a file that was there before.
-- Grain: one row.
SELECT EXISTS (
    (
        SELECT item_id, content FROM revised_rows WHERE owner = 'left'
        EXCEPT
        SELECT item_id, content FROM revised_rows WHERE owner IN ('rewritten', 'added')
    )
    UNION ALL
    (
        SELECT item_id, content FROM revised_rows WHERE owner = 'rewritten'
        EXCEPT
        SELECT item_id, content FROM revised_rows WHERE owner = 'left'
    )
) AS answers_differ
