-- Each model against the promoted one, or else the leader.
-- Grain: model_version, split, weighting, metric, class.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    planned.* EXCLUDE (pair, is_for_ranking, is_for_comparing),
    verdicts.* EXCLUDE (pair)
FROM {{ source('verdicts') }} AS verdicts
INNER JOIN {{ source('planned_comparisons') }} AS planned ON verdicts.pair = planned.pair AND planned.is_for_comparing
