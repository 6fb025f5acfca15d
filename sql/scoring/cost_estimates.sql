-- The expected cost with its 95% interval. docs/metrics.md explains the formulas.
-- Grain: cell.
INSERT INTO estimates BY NAME
WITH sized AS (
    SELECT
        means.*,
        cells.top_cost,
        least(cells.top_cost, greatest(stakes.stake, stakes.exposed_stake)) AS stake,
        1 - stakes.evenness / 2 AS unseen,
        means.seen_variance / means.effective_n AS variance,
        greatest(1, ratio(stakes.shuffled_variance, means.item_variance)) AS widening,
        2 * stakes.third_moment * coalesce(ratio(variance, means.item_variance), 0) ** 2 AS cumulant,
        -- A cost that is always 0 or the worst is an error rate, and has its interval. That gives way
        -- gradually as cheaper mistakes appear, or else one more of them could lower the upper end.
        if(stakes.has_one_multiplier, clamp(1 - means.effective_n * stakes.cheap_share / 2, 0, 1), 0) AS as_rate
    FROM means
    INNER JOIN cells ON abs(means.cell) = cells.cell  -- a duel's baseline has a negative cell
    INNER JOIN stakes ON means.cell = stakes.cell
    WHERE means.formula = 'expected_cost'
),

-- Both ends are found alike, as a distance from the mean. `room` is how far an item can lie that way.
ends AS (
    SELECT
        cell,
        effective_n AS n,
        unseen,
        stake,
        coalesce(as_rate, 0) AS as_rate,
        unnest([-1, 1]) AS side,
        unnest([mean, greatest(stake - mean, 0)]) AS room,
        unnest([variance, variance * widening]) AS variance,
        unnest([-cumulant, cumulant]) AS cumulant
    FROM sized
),

-- Fay and Feuer's gamma limit: add a part of one unseen item, and take the quantile from three
-- moments, as Wilson and Hilferty do.
shaped AS (
    SELECT
        *,
        sqrt(variance + unseen * (room / n) ** 2) AS spread,
        coalesce(clamp(ratio(cumulant + 2 * unseen * (room / n) ** 3, spread ** 3), -2, 3), 0) AS skew,
        corrected(least(1, ratio(room, stake)), n) AS rate
    FROM ends
),

limits AS (
    SELECT
        *,
        z() / 6 - skew / 36 AS step,
        unseen * room / n + 2 * spread * step * (3 + 3 * skew * step + (skew * step) ** 2) AS gamma_distance,
        coalesce(room - stake * wilson_low(rate, n), 0) AS rate_distance,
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
    stake AS top,
    mean AS value,
    std_error,
    greatest(0, mean - below) AS ci_low,
    least(top_cost, mean + above) AS ci_high
FROM sized
INNER JOIN distances USING (cell)
