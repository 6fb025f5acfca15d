-- One spelling of each label that answerable references have, and NULL for none; the commonest first.
-- Grain: label_key.
SELECT
    min(label) FILTER (label_key IS NOT NULL) AS spelling,
    count(*) AS n_rows
FROM {{ source('given_references') }}
WHERE NOT is_flagged
GROUP BY label_key
ORDER BY n_rows DESC, label_key ASC
