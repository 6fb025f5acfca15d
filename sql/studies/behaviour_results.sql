-- The failure rate of each capability and test type, with its 95% interval.
-- Grain: model_version, split, capability, test_type.
WITH counts AS (
    SELECT
        cell,
        pair,
        split,
        capability,
        test_type,
        count(failed) AS n_cases,
        count(*) FILTER (failed > 0) AS n_failed,
        count(*) FILTER (is_unanswered) AS n_unanswered,
        count(*) FILTER (is_run AND failed IS NULL) AS n_cannot_fail,
        count(*) FILTER (NOT is_run) AS n_not_run,
        coalesce(min(case_id, 5) FILTER (failed > 0), []) AS examples
    FROM test_cases
    GROUP BY cell, pair, split, capability, test_type
)

SELECT
    tested_models.* EXCLUDE (pair),
    counts.* EXCLUDE (cell, pair),
    means.mean AS failure_rate,
    clamp(wilson_low(corrected(means.mean, means.effective_n), means.effective_n), 0, 1) AS ci_low,
    clamp(1 - wilson_low(corrected(1 - means.mean, means.effective_n), means.effective_n), 0, 1) AS ci_high,
    coalesce(means.n_units, 0) AS n_units,
    CASE
        WHEN counts.n_cases = 0 AND counts.n_cannot_fail > 0 THEN 'no case can fail for this model'
        WHEN counts.n_cases = 0 THEN 'the model has no rows in the batches that hold these cases'
        WHEN means.n_units = 1 THEN 'one_unit'
        WHEN means.effective_events < 10 - 1e-9 THEN 'few_events'
    END AS note
FROM counts
INNER JOIN tested_models ON counts.pair = tested_models.pair
LEFT JOIN means ON counts.cell = means.cell
