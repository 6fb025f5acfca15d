-- How a model's numbers lie beside each label that it answers with.
-- `p_<label>` is the probability of the rubric's first label or, if that has no column, its second.
-- Grain: owner, name, answer.
WITH numbers AS (
    SELECT
        own.owner,
        words.code,
        unnest(['confidence', 'score', 'p_<label>']) AS name,
        unnest([
            own.confidence,
            own.score,
            coalesce(own.probabilities[{{ keys[0] | literal }}], own.probabilities[{{ keys[1] | literal }}])
        ]) AS value
    FROM {{ source('checked_rows') }} AS own
    INNER JOIN {{ source('answer_words') }} AS words ON own.label_key = words.label_key
    WHERE is_label(words.code)
)

SELECT
    numbers.owner,
    numbers.name,
    code_names.name AS answer,
    count(*) AS n,
    count(*) FILTER (numbers.value < 0.5) AS n_under_half,
    min(numbers.value) AS low,
    max(numbers.value) AS high
FROM numbers
INNER JOIN {{ source('code_names') }} ON numbers.code = code_names.code
WHERE isfinite(numbers.value)
GROUP BY numbers.owner, numbers.name, code_names.name
ORDER BY answer
