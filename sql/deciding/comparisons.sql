-- Each model against the promoted one, or else the leader.
-- Grain: model_version, split, weighting, metric, class.
SELECT
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    fixtures.* EXCLUDE (pair, is_for_ranking, is_for_comparing),
    verdicts.* EXCLUDE (pair)
FROM verdicts
INNER JOIN fixtures ON verdicts.pair = fixtures.pair AND fixtures.is_for_comparing
