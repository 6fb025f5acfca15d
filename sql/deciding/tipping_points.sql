-- Where the winner of each comparison changes.
-- Grain: model_version, split, kind, parameter, value.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    fixtures.model_version,
    fixtures.baseline_version,
    fixtures.baseline_revision,
    crossings.* EXCLUDE (pair, candidate_above),
    if(crossings.candidate_above, 'baseline', 'candidate') AS ahead_below,
    if(crossings.candidate_above, 'candidate', 'baseline') AS ahead_above
FROM crossings
INNER JOIN fixtures ON crossings.pair = fixtures.pair AND fixtures.is_for_comparing
