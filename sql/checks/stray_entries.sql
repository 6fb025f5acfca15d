-- The commonest entries of each model's lists that are no label, and how many of its rows have any.
-- A word for abstaining is one, unless it stands alone.
-- Grain: owner, entry.
WITH entries AS (
    SELECT
        owner,
        n_rows,
        entries,
        unnest(entries) AS entry
    FROM {{ ref('listed_answers') }}
),

strays AS (
    SELECT
        entries.*,
        min(entries.entry) OVER (PARTITION BY entries.owner, entries.entries) AS first_entry
    FROM entries
    LEFT JOIN {{ source('answer_words') }} AS words ON entries.entry = words.label_key
    WHERE words.code IS NULL OR (NOT is_label(words.code) AND len(entries.entries) > 1)
)

SELECT
    owner,
    entry,
    sum(n_rows) AS n,
    sum(sum(n_rows) FILTER (entry = first_entry)) OVER (PARTITION BY owner) AS n_lists
FROM strays
GROUP BY owner, entry
QUALIFY row_number() OVER (PARTITION BY owner ORDER BY n DESC, entry ASC) <= {{ most }}
ORDER BY n DESC, entry ASC
