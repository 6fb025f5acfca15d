-- The failure rate of each capability and test type, with its 95% interval.
-- Grain: model_version, split, capability, test_type.
{% from 'templates/weighted_means.sql' import rates_of_units %}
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
    FROM {{ ref('behaviour_cases') }}
    GROUP BY cell, pair, split, capability, test_type
),

units AS (
    SELECT
        cell,
        -1 AS class,
        count(*)::DOUBLE AS x,
        fsum(failed) AS y,
        count(*)::DOUBLE AS weight2,
        count(*) AS n_items,
        bool_or(failed > 0) AS has_high,
        bool_or(failed < 1) AS has_low
    FROM {{ ref('behaviour_cases') }}
    WHERE failed IS NOT NULL
    GROUP BY cell, case_unit
),

rates AS (
    {{ rates_of_units('units') }}
)

SELECT
    tested_models.* EXCLUDE (pair),
    counts.* EXCLUDE (cell, pair),
    rates.mean AS failure_rate,
    rates.ci_low,
    rates.ci_high,
    coalesce(rates.n_units, 0) AS n_units,
    CASE
        WHEN counts.n_cases = 0 AND counts.n_cannot_fail > 0 THEN 'no case can fail for this model'
        WHEN counts.n_cases = 0 THEN 'the model has no rows in the batches that hold these cases'
        WHEN rates.n_units = 1 THEN 'one_unit'
        WHEN rates.effective_events < 10 - 1e-9 THEN 'few_events'
    END AS note
FROM counts
INNER JOIN {{ source('tested_models') }} ON counts.pair = tested_models.pair
LEFT JOIN rates ON counts.cell = rates.cell
