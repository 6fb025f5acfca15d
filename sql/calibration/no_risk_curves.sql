-- The columns of `risk_curves`, for models with neither scores nor confidences.
-- Grain: no rows.
SELECT
    NULL::INTEGER AS pair,
    NULL::VARCHAR AS split,
    NULL::VARCHAR AS weighting,
    NULL::VARCHAR AS basis,
    NULL::DOUBLE AS threshold,
    NULL::BIGINT AS n_answered,
    NULL::DOUBLE AS coverage,
    NULL::DOUBLE AS risk,
    NULL::DOUBLE AS expected_cost
WHERE FALSE
