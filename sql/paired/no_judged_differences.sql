-- The columns of `judged_differences`, for a field of one model.
-- Grain: no rows.
SELECT
    NULL::INTEGER AS pair,
    NULL::VARCHAR AS split,
    NULL::VARCHAR AS weighting,
    NULL::VARCHAR AS metric,
    NULL::VARCHAR AS class,
    NULL::INTEGER AS direction,
    NULL::DOUBLE AS baseline,
    NULL::DOUBLE AS candidate,
    NULL::DOUBLE AS difference,
    NULL::DOUBLE AS ci_low,
    NULL::DOUBLE AS ci_high,
    NULL::VARCHAR AS verdict,
    NULL::BIGINT AS units_to_settle,
    NULL::BIGINT AS n_items,
    NULL::BIGINT AS n_units,
    NULL::DOUBLE AS effective_units,
    NULL::VARCHAR AS note,
    NULL::BOOLEAN AS is_costly_trade,
    NULL::VARCHAR AS trade_severity
WHERE FALSE
