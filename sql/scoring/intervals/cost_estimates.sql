-- The expected cost with its 95% interval. docs/metrics.md explains the formulas.
-- Grain: cell.
WITH sized AS (
    SELECT
        means.*,
        cells.top_cost,
        least(cells.top_cost, greatest(moments.unseen_cost, moments.exposed_cost)) AS top,
        1 - moments.evenness / 2 AS unseen,
        means.seen_variance / means.effective_n AS variance,
        greatest(1, ratio(moments.shuffled_variance, means.item_variance)) AS widening,
        2 * moments.third_moment * coalesce(ratio(variance, means.item_variance), 0) ** 2 AS cumulant,
        -- A cost that is always 0 or the worst is an error rate, and has its interval. That gives way
        -- gradually as cheaper mistakes appear, or else one more of them could lower the upper end.
        if(moments.has_one_multiplier, clamp(1 - means.effective_n * moments.cheap_share / 2, 0, 1), 0) AS as_rate
    FROM {{ ref('means') }}
    INNER JOIN {{ ref('cells') }} ON abs(means.cell) = cells.cell
    INNER JOIN {{ ref('cost_moments') }} AS moments ON means.cell = moments.cell
    INNER JOIN {{ source('metric_names') }} ON means.formula = metric_names.metric
    WHERE metric_names.interval = 'cost'
),

-- Both ends are found alike, as a distance from the mean. `extent` is how far an item can lie that way.
ends AS (
    SELECT
        cell,
        effective_n AS n,
        unseen,
        top,
        coalesce(as_rate, 0) AS as_rate,
        unnest([-1, 1]) AS side,
        unnest([mean, greatest(top - mean, 0)]) AS extent,
        unnest([variance, variance * widening]) AS variance,
        unnest([-cumulant, cumulant]) AS cumulant
    FROM sized
),

shaped AS (
    SELECT
        *,
        gamma_spread(variance, extent / n, unseen) AS spread,
        gamma_skew(spread, cumulant, extent / n, unseen) AS skew,
        corrected(least(1, ratio(extent, top)), n) AS rate
    FROM ends
),

limits AS (
    SELECT
        *,
        unseen * extent / n + spread * gamma_quantile(skew) AS gamma_distance,
        coalesce(extent - top * wilson_low(rate, n), 0) AS rate_distance,
        as_rate * rate_distance + (1 - as_rate) * gamma_distance AS distance
    FROM shaped
),

distances AS (
    SELECT
        cell,
        max(distance) FILTER (side = -1) AS below,
        max(distance) FILTER (side = 1) AS above
    FROM limits
    GROUP BY cell
)

SELECT
    cell,
    formula,
    class,
    n_items,
    n_units,
    effective_n,
    effective_units,
    effective_events,
    top,
    mean AS value,
    std_error,
    greatest(0, mean - below) AS ci_low,
    least(top_cost, mean + above) AS ci_high
FROM sized
INNER JOIN distances USING (cell)
