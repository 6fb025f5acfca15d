-- The labels that a version's sets use, and the entries that are no label, each with its items and
-- first rows. An item counts under its first such entry. Past the first few, one stands for the rest.
-- Grain: entry.
WITH labels AS (
    SELECT list(label_key) AS label_keys FROM {{ source('reference_words') }}
    WHERE is_label(code)
),

odd AS (
    SELECT
        refs.line,
        list_filter(
            coalesce(
                if(starts_with(refs.label_key, '['), try_cast(try_cast(refs.label_key AS JSON) AS VARCHAR[]), NULL),
                [refs.label_key]
            ),
            lambda key: NOT list_contains(labels.label_keys, key)
        ) AS strays,
        format(
            '{} ({} {}: {}{})', coalesce(refs.item_id, 'no id'), refs.place, refs.line,
            array_to_string(list_transform(strays[:3], lambda key: quoted(key)), ', '),
            if(refs.label_key = strays[1], '', ' in ' || quoted(refs.label))
        ) AS example
    FROM {{ ref('reference_rows') }} AS refs
    CROSS JOIN labels
    WHERE refs.is_labelled AND refs.is_flagged IS NOT TRUE AND refs.reference IS NULL
),

listed AS (
    SELECT
        strays[1] AS entry,
        row_number() OVER (ORDER BY min(line), entry) AS position
    FROM odd
    GROUP BY entry
    QUALIFY position <= {{ most_values }}
),

used AS (
    SELECT DISTINCT unnest(reference_labels) AS code FROM {{ ref('reference_kinds') }}
)

SELECT
    min(odd.strays[1]) AS entry,
    count(*) AS n,
    min_by((odd.line, odd.example), (odd.line, odd.example), {{ most_examples }}) AS examples
FROM odd
LEFT JOIN listed ON odd.strays[1] = listed.entry
GROUP BY listed.position
UNION ALL
SELECT
    words.label_key AS entry,
    1 AS n,
    NULL AS examples
FROM {{ source('reference_words') }} AS words
SEMI JOIN used USING (code)
WHERE words.column_key IS NOT NULL
