-- Where the winner of each comparison changes.
-- Grain: model_version, split, kind, parameter, value.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    planned.model_version,
    planned.baseline_version,
    planned.baseline_revision,
    crossings.* EXCLUDE (pair, candidate_above),
    if(crossings.candidate_above, 'baseline', 'candidate') AS ahead_below,
    if(crossings.candidate_above, 'candidate', 'baseline') AS ahead_above
FROM {{ source('crossings') }} AS crossings
INNER JOIN {{ source('planned_comparisons') }} AS planned ON crossings.pair = planned.pair AND planned.is_for_comparing
