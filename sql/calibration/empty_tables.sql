-- The two tables with no rows, for models with neither scores nor confidences.
CREATE OR REPLACE TEMP TABLE pair_calibration (
    pair INTEGER, split VARCHAR, weighting VARCHAR, basis VARCHAR, bin INTEGER, bin_low DOUBLE, bin_high DOUBLE,
    n_items BIGINT, n_units BIGINT, weight DOUBLE, mean_stated DOUBLE, observed_rate DOUBLE,
    ci_low DOUBLE, ci_high DOUBLE
);

CREATE OR REPLACE TEMP TABLE pair_risk_coverage (
    pair INTEGER, split VARCHAR, weighting VARCHAR, basis VARCHAR, threshold DOUBLE,
    n_answered BIGINT, coverage DOUBLE, risk DOUBLE, expected_cost DOUBLE
);
