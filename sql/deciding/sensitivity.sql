-- How each comparison's difference moves with one weight or cost.
-- Grain: model_version, split, kind, parameter, value.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    fixtures.model_version,
    fixtures.baseline_version,
    fixtures.baseline_revision,
    sweeps.* EXCLUDE (pair)
FROM sweeps
INNER JOIN fixtures ON sweeps.pair = fixtures.pair AND fixtures.is_for_comparing
