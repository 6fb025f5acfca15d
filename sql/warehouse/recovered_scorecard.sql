-- A stored scorecard, taken back out of the history of the attached warehouse `last`.
-- Grain: split.
SELECT
    * EXCLUDE (
        model_version, reference_version, rubric_version, revision, earlier_freezes, test_looks,
        n_unmatched, frozen, status, rubric_sha256, references_sha256, predictions_sha256,
        publication, scored_at
    )
FROM last.{{ source('history') }}
WHERE
    publication = {{ entry.publication }}
    AND model_version = {{ entry.result.model | literal }}
    AND reference_version = {{ entry.result.reference | literal }}
