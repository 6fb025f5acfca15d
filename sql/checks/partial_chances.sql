-- With `multi_label`: the rows that have a probability for some labels, and an empty cell for others.
-- Grain: owner, and the first such cell's column.
WITH gaps AS (
    SELECT
        checked.owner,
        checked.line,
        checked.place,
        list_filter(
            map_entries(checked.probabilities),
            lambda p: if(p.value IS NULL, list_contains(words.column_keys, p.key), FALSE)
        )[1].key AS column_key
    FROM {{ source('checked_rows') }} AS checked
    CROSS JOIN (SELECT list(labels.column_key) AS column_keys FROM {{ source('labels') }}) AS words
    WHERE list_count(map_values(checked.probabilities)) BETWEEN 1 AND cardinality(checked.probabilities) - 1
)

SELECT
    owner,
    'probabilities_are_complete' AS check_name,
    count(*) AS n,
    min(line) AS line,
    'p_' || column_key || ' (' || arg_min(place, gaps.line) || ' ' || min(gaps.line) || ')' AS example
FROM gaps
WHERE column_key IS NOT NULL
GROUP BY owner, column_key
