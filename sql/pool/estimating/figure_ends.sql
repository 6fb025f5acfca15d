-- Each end of each figure's 95% interval: the furthest r at which the total of y - r x could still be 0.
-- It is found by halving, between the figure with its skipped rows at their worst and the furthest possible.
-- Grain: figure, direction.
{{ config(materialized='table') }}
WITH RECURSIVE totals AS (
    SELECT
        figure,
        direction,
        fsum(total_x) AS x,
        fsum(total_y) AS y
    FROM {{ ref('stratum_means') }}
    GROUP BY figure, direction
),

halving AS (
    SELECT
        totals.*,
        value,
        variance,
        cumulant,
        floor_variance,
        bound,
        near,
        far,
        coalesce(ratio(y, x), bound) AS shifted,
        0 AS step,
        shifted AS accepted,
        bound AS tried
    FROM totals
    INNER JOIN {{ ref('pool_figures') }} USING (figure)
    INNER JOIN {{ ref('figure_moments') }} USING (figure, direction)
    INNER JOIN {{ ref('figure_reaches') }} USING (figure, direction)
    UNION ALL
    SELECT
        * EXCLUDE (step, accepted, tried, reach, spread, skew, holds),
        step + 1,
        if(holds, tried, accepted),
        if(holds, tried, accepted) + (bound - shifted) / 2 ** (step + 1)
    FROM (
        SELECT
            *,
            direction * (y - tried * x) + reach / 2 + spread * gamma_quantile(skew) >= 0 AS holds
        FROM (
            SELECT
                *,
                gamma_skew(spread, direction * cubic(cumulant, tried - value), reach, 0.5) AS skew
            FROM (
                SELECT
                    *,
                    near + (far - near) * coalesce(clamp(ratio(tried - value, bound - value), 0, 1), 0) AS reach,
                    gamma_spread(greatest(0, cubic(variance, tried - value)), reach, 0.5) AS spread
                FROM halving
            ) AS spreads
        ) AS shaped
    ) AS tested
    WHERE step < 30 AND NOT (step > 0 AND accepted = bound)
)

SELECT
    figure,
    direction,
    arg_max(accepted, step) AS ends_at,
    any_value(shifted) AS shifted,
    any_value(variance[1]) AS variance,
    any_value(floor_variance) AS floor_variance
FROM halving
GROUP BY figure, direction
