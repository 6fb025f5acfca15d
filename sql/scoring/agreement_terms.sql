-- MCC and Cohen's kappa, taken apart by unit. Both are agreement beyond chance over a `room`.
-- The right answer to an unanswerable item is to abstain, so those two are one category.

-- Sparse: a unit has rows only for the categories that occur in it.
-- Grain: cell, unit, category.
CREATE OR REPLACE TEMP VIEW unit_categories AS
WITH sides AS (
    SELECT
        cell,
        unit,
        copies,
        abstained_code() AS category,
        n * w AS truth,
        0 AS said,
        if(is_right(outcome), n * w, 0) AS agreed
    FROM counted
    WHERE NOT is_label(reference)
    UNION ALL
    SELECT
        cell,
        unit,
        copies,
        predicted AS category,
        0 AS truth,
        n * w AS said,
        0 AS agreed
    FROM counted
    WHERE NOT is_label(predicted)
)

SELECT
    cell,
    unit,
    copies,
    class AS category,
    tp + fn AS truth,
    tp + fp AS said,
    tp AS agreed
FROM unit_classes
WHERE class < getvariable('n_labels')
UNION ALL
SELECT
    cell,
    unit,
    copies,
    category,
    fsum(truth) AS truth,
    fsum(said) AS said,
    fsum(agreed) AS agreed
FROM sides
GROUP BY cell, unit, copies, category;

-- Grain: cell, category.
CREATE OR REPLACE TEMP TABLE category_totals AS
SELECT
    cell,
    category,
    fsum(copies * truth) AS truth,
    fsum(copies * said) AS said,
    fsum(copies * agreed) AS agreed
FROM unit_categories
GROUP BY cell, category;

-- `ts`, `tt` and `ss` are the weights of the pairs of items that differ: one's truth from what was
-- said of the other, both truths, and both things said.
-- Grain: cell, formula; where it is defined.
CREATE OR REPLACE TEMP TABLE agreements AS
WITH summed AS (
    SELECT
        cell,
        fsum(truth) AS weight,
        fsum(truth - agreed) AS wrong,
        if(count(*) > 1, weight ** 2 - fsum(truth * said), 0) AS ts,
        if(count_if(truth > 0) > 1, weight ** 2 - fsum(truth * truth), 0) AS tt,
        if(count_if(said > 0) > 1, weight ** 2 - fsum(said * said), 0) AS ss
    FROM category_totals
    GROUP BY cell
)

SELECT
    summed.*,
    formulas.formula,
    agreement_room(formula, ts, tt, ss, weight) AS room,
    clamp((ts - wrong * weight) / room, -1, 1) AS value
FROM summed
CROSS JOIN (VALUES ('mcc'), ('cohen_kappa')) AS formulas (formula)
WHERE room IS NOT NULL;

-- `influence` and `deletion` are as in `unit_terms`. A `d_` is a total's slope in the unit's weight.
-- Grain: cell, formula, unit.
CREATE OR REPLACE TEMP VIEW agreement_terms AS
WITH units AS (
    SELECT
        own.cell,
        own.unit,
        own.copies,
        sum(own.truth) AS d_weight,
        sum(own.truth - own.agreed) AS d_wrong,
        sum(own.truth * totals.said + own.said * totals.truth) AS shared_ts,
        2 * sum(own.truth * totals.truth) AS shared_tt,
        2 * sum(own.said * totals.said) AS shared_ss,
        d_weight ** 2 - sum(own.truth * own.said) AS own_ts,
        d_weight ** 2 - sum(own.truth * own.truth) AS own_tt,
        d_weight ** 2 - sum(own.said * own.said) AS own_ss
    FROM unit_categories AS own
    INNER JOIN category_totals AS totals ON own.cell = totals.cell AND own.category = totals.category
    GROUP BY own.cell, own.unit, own.copies
),

slopes AS (
    SELECT
        *,
    {% for pairs in ['ts', 'tt', 'ss'] %}
        2 * weight * d_weight - shared_{{ pairs }} AS d_{{ pairs }},
        {{ pairs }} - d_{{ pairs }} + own_{{ pairs }} AS rest_{{ pairs }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM units
    INNER JOIN agreements USING (cell)
)

SELECT
    cell,
    formula,
    unit,
    copies,
    (d_ts - d_wrong * weight - wrong * d_weight) / room
    - value * if(formula = 'mcc', (d_tt / tt + d_ss / ss) / 2, d_ts / ts) AS influence,
    -- If nothing is defined without the unit, all the agreement beyond chance rests on it.
    value - coalesce(
        (rest_ts - (wrong - d_wrong) * (weight - d_weight))
        / agreement_room(formula, rest_ts, rest_tt, rest_ss, weight),
        0
    ) AS deletion
FROM slopes;
