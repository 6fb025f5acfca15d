-- The columns of `reliability_bins`, for models with neither scores nor confidences.
-- Grain: no rows.
SELECT
    NULL::INTEGER AS pair,
    NULL::VARCHAR AS split,
    NULL::VARCHAR AS weighting,
    NULL::VARCHAR AS basis,
    NULL::INTEGER AS bin,
    NULL::DOUBLE AS bin_low,
    NULL::DOUBLE AS bin_high,
    NULL::BIGINT AS n_items,
    NULL::BIGINT AS n_units,
    NULL::DOUBLE AS weight,
    NULL::DOUBLE AS mean_stated,
    NULL::DOUBLE AS observed_rate,
    NULL::DOUBLE AS ci_low,
    NULL::DOUBLE AS ci_high
WHERE FALSE
