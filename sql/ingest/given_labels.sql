-- One spelling of each label that answerable references have.
-- Grain: label_key.
SELECT min(label) AS label
FROM {{ source('given_references') }}
WHERE label_key IS NOT NULL AND NOT is_flagged
GROUP BY label_key
LIMIT {{ most }}
