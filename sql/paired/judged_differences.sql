-- Each difference with its verdict, and how many units would settle an unclear one.
-- Grain: pair, weighting, slice, slice_value, metric, class.
WITH judged AS (
    SELECT
        differences.* REPLACE (differences.pair + {{ first }} AS pair),
        directions.direction,
        directions.position,
        CASE
            WHEN ci_low > 0 THEN if(directions.direction > 0, 'better', 'worse')
            WHEN ci_high < 0 THEN if(directions.direction > 0, 'worse', 'better')
            ELSE 'unclear'
        END AS verdict,
        difference > 1e-12 * greatest(abs(baseline), abs(candidate)) AS rose
    FROM {{ source('differences') }}
    INNER JOIN {{ source('directions') }} ON differences.metric = directions.metric
)

SELECT
    *,
    -- For 80% power at 5%, and never fewer than would bring the interval's near end to 0.
    if(verdict = 'unclear' AND abs(difference) > 1e-12, ceil(least(1e15, n_units * greatest(
        ((z() + 0.8416212335729143) * std_error / difference) ** 2,
        (if(difference > 0, difference - ci_low, ci_high - difference) / difference) ** 2
    ))), NULL)::BIGINT AS units_to_settle,
    coalesce(
        bool_or(rose AND metric = 'strict_accuracy') OVER cell
        AND bool_or(rose AND metric IN ('cross_bucket_rate', 'confident_guess_rate', 'expected_cost')) OVER cell,
        FALSE
    ) AS is_costly_trade,
    -- What rose may be outweighed by what fell, unless the evidence for it is firm.
    if(is_costly_trade, if(
        coalesce(
            bool_or(rose) FILTER (metric = 'expected_cost') OVER cell,
            bool_or(rose) FILTER (metric = 'cross_bucket_rate') OVER cell
        )
        OR bool_or(verdict = 'worse' AND metric IN ('cross_bucket_rate', 'confident_guess_rate')) OVER cell,
        'high', 'low'
    ), NULL) AS trade_severity
FROM judged
WINDOW cell AS (PARTITION BY pair, weighting, slice, slice_value)
