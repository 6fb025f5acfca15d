-- Each mean with its 95% interval. `top` is the largest value that the figure can take.
-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE estimates AS
WITH prepared AS (
    SELECT
        means.*,
        if(means.formula = 'expected_cost', cells.top_cost, 1) AS top,
        corrected(means.mean, means.effective_n) AS from_below,
        corrected(1 - means.mean, means.effective_n) AS from_above,
        -- Room for heavy false positives that the sample happened not to hold.
        if(
            means.formula IN ('precision', 'f1'),
            means.mean * means.weight / (means.weight + z() ** 2 * class_totals.outsider_weight),
            NULL
        ) AS diluted
    FROM means
    INNER JOIN cells ON abs(means.cell) = cells.cell  -- a duel's baseline has a negative cell
    LEFT JOIN class_totals ON means.cell = class_totals.cell AND means.class = class_totals.class
),

bounded AS (
    SELECT
        *,
        if(
            formula = 'expected_cost',
            mean - reach(mean, item_variance, effective_n),
            least(wilson_low(from_below, effective_n), diluted)
        ) AS low,
        if(
            formula = 'expected_cost',
            mean + reach(top - mean, item_variance, effective_n),
            1 - wilson_low(from_above, effective_n)
        ) AS high
    FROM prepared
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
    NULL::VARCHAR AS remark,
    if(formula = 'f1', f1_of_jaccard(mean), mean) AS value,
    if(formula = 'f1', std_error * 2 / (1 + mean) ** 2, std_error) AS std_error,
    greatest(0, if(formula = 'f1', f1_of_jaccard(low), low)) AS ci_low,
    least(top, if(formula = 'f1', f1_of_jaccard(high), high)) AS ci_high
FROM bounded
