-- Prediction rows with a number that cannot be used.
-- Grain: owner, check_name, row.
WITH ranged AS (
    SELECT
        owner,
        line,
        coalesce(item_id, 'no id') || ' (' || place || ' ' || line || ': ' AS opening,
        score,
        confidence,
        list_filter(
            map_entries(probabilities),
            -- Unlike AND, `if` is sure to search the labels only for a value that is out of range.
            lambda p: if(
                p.value NOT BETWEEN -{{ limits.ROUNDING }} AND 1 + {{ limits.ROUNDING }},
                list_contains(words.column_keys, p.key),
                FALSE
            )
        )[1].value AS probability
    FROM {{ source('checked_rows') }}
    CROSS JOIN (SELECT list(answer_words.column_key) AS column_keys FROM {{ source('answer_words') }}) AS words
    WHERE score IS NOT NULL OR confidence IS NOT NULL OR probabilities IS NOT NULL
)

SELECT
    owner,
    'confidences_are_in_range' AS check_name,
    1 AS n,
    line,
    opening || replace(coalesce(probability, confidence)::VARCHAR, 'nan', 'not a number') || ')' AS example
FROM ranged
WHERE probability IS NOT NULL OR confidence NOT BETWEEN -{{ limits.ROUNDING }} AND 1 + {{ limits.ROUNDING }}
UNION ALL
SELECT
    owner,
    'scores_are_finite' AS check_name,
    1 AS n,
    line,
    opening || replace(score::VARCHAR, 'nan', 'not a number') || ')' AS example
FROM ranged
WHERE NOT isfinite(score)
