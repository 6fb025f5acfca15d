-- The distinct lists that each model gives, as sets or as rankings. A word such as `unsure` is no list.
-- Grain: owner, entries.
WITH texts AS (
    SELECT
        object,
        {{ column | identifier }} AS cell,
        count(*) AS n_rows
    FROM {{ source('stored_lists') }}
    WHERE cell IS NOT NULL AND NOT is_failed
    GROUP BY object, cell
)

SELECT
    parts.owner,
    texts.n_rows,
    coalesce(if(starts_with(texts.cell, '['), try_cast(try_cast(texts.cell AS JSON) AS VARCHAR[]), NULL), [texts.cell])
        AS entries
FROM texts
INNER JOIN {{ source('prediction_rows_parts' ~ '_of_checked_rows') }} AS parts ON texts.object = parts.object
