-- The scorecard of each revision as it was last published, under the same rubric version.
-- Grain: card, revision.
SELECT
    panels.card,
    history.*
FROM {{ source('history') }}
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, rubric_version, split)
QUALIFY row_number() OVER (PARTITION BY panels.card, history.revision ORDER BY history.publication DESC) = 1
ORDER BY panels.card, history.revision
