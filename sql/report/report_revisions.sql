-- Each revision on today's labels, beside its scorecard as that was first published.
-- Grain: card, revision.
WITH firsts AS (
    SELECT * FROM {{ source('history') }}
    QUALIFY row_number() OVER (PARTITION BY model_version, reference_version, split, revision ORDER BY publication) = 1
)

SELECT
    panels.card,
    scores.*,
    firsts.strict_accuracy AS first_accuracy
FROM {{ source('revision_scores') }} AS scores
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, rubric_version, split)
LEFT JOIN firsts
    ON
        scores.model_version = firsts.model_version AND scores.reference_version = firsts.reference_version
        AND scores.split = firsts.split AND scores.revision = firsts.revision
ORDER BY panels.card, scores.revision
