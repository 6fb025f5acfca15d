-- Each unit's share of a failure rate, as scoring/means.sql takes it.
-- Grain: cell, case_unit.
SELECT
    cell,
    'failure_rate' AS formula,
    -1 AS class,
    1 AS copies,
    count(*)::DOUBLE AS x,
    fsum(failed) AS y,
    fsum(failed) AS total_yy,
    count(*)::DOUBLE AS total_ww,
    count(*) AS total_n,
    bool_or(failed > 0) AS has_high,
    bool_or(failed < 1) AS has_low
FROM test_cases
WHERE failed IS NOT NULL
GROUP BY cell, case_unit
