-- A stored scorecard, taken back out of the history of the attached warehouse `last`.
-- Grain: split.
CREATE OR REPLACE TEMP TABLE published_scorecard AS
SELECT
    * EXCLUDE (
        model_version, reference_version, rubric_version, revision, earlier_freezes, test_looks,
        n_unmatched, frozen, status, rubric_sha256, references_sha256, predictions_sha256,
        publication, scored_at
    )
FROM last.history
WHERE
    publication = $1
    AND model_version = $2
    AND reference_version = $3
