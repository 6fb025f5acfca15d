-- The operating points of tuned thresholds, before any is tuned.
-- Grain: pair, threshold.
CREATE OR REPLACE TEMP TABLE pair_threshold_curve (
    pair INTEGER, split VARCHAR, threshold DOUBLE, tp BIGINT, fp BIGINT, fn BIGINT, tn BIGINT,
    precision DOUBLE, recall DOUBLE, f1 DOUBLE, alert_rate DOUBLE, expected_cost DOUBLE,
    meets_limits BOOLEAN, is_chosen BOOLEAN
)
