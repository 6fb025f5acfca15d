-- The verdicts of no duels, for a field of one.
-- Grain: none.
CREATE OR REPLACE TEMP TABLE verdicts (
    pair INTEGER, split VARCHAR, weighting VARCHAR, metric VARCHAR, class VARCHAR, direction INTEGER,
    baseline DOUBLE, candidate DOUBLE, difference DOUBLE, ci_low DOUBLE, ci_high DOUBLE, verdict VARCHAR,
    units_to_settle BIGINT, n_items BIGINT, n_units BIGINT, effective_units DOUBLE, note VARCHAR,
    is_costly_trade BOOLEAN, trade_severity VARCHAR
)
