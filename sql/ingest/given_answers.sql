-- One spelling of each answer that the models give, the commonest first.
-- Grain: label_key.
SELECT min(raw_prediction) AS answer
FROM {{ source('given_predictions') }}
WHERE label_key IS NOT NULL
GROUP BY label_key
ORDER BY count(*) DESC, label_key ASC
LIMIT {{ most }}
