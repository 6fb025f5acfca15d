-- Whether any call that worked has an empty answer.
-- Grain: one row.
SELECT bool_or(label_key IS NULL AND NOT is_failed) AS has_blanks
FROM {{ source('given_predictions') }}
