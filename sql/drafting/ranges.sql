-- The range of a number beside each answer.
-- Grain: answer.
SELECT
    answer,
    min(amount) AS low,
    max(amount) AS high
FROM (
    SELECT
        {{ key | identifier }} AS answer,
        try_cast(replace(rtrim({{ column | identifier }}, '% '), ',', '.') AS DOUBLE) AS amount
    FROM {{ relation }}
)
WHERE answer IS NOT NULL AND amount IS NOT NULL
GROUP BY answer
