-- `gated_subsets` with `multi_label`. A subset that lists labels has the sets with any of them. One that also lists
-- the unanswerable items is all that lies outside a class: the sets with no label but those listed.
-- Grain: subset, code.
WITH listed AS (
    SELECT
        subset,
        list(code) AS codes,
        bool_or(code = unanswerable_code()) AS has_unanswerable,
        starts_with(subset, 'outside') AS is_outside
    FROM {{ source('gated_subsets') }}
    GROUP BY subset
)

SELECT
    listed.subset,
    sets.code
FROM {{ ref('label_sets') }} AS sets
CROSS JOIN listed
WHERE CASE
    WHEN NOT is_label(sets.code) THEN listed.has_unanswerable
    WHEN listed.is_outside THEN list_has_all(listed.codes, sets.labels)
    ELSE list_has_any(listed.codes, sets.labels)
END
