-- How each comparison's difference moves with one weight or cost.
-- Grain: model_version, split, kind, parameter, value.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    planned.model_version,
    planned.baseline_version,
    planned.baseline_revision,
    sweeps.* EXCLUDE (pair)
FROM {{ source('sweeps') }} AS sweeps
INNER JOIN {{ source('planned_comparisons') }} AS planned ON sweeps.pair = planned.pair AND planned.is_for_comparing
