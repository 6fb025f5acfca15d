-- Macro-F1, weighted F1 and balanced accuracy. The interval is the wider of two: the labels' own
-- intervals combined, and the bias-corrected jackknife.
-- Grain: cell, formula.
WITH by_label AS (
    SELECT
        terms.cell,
        terms.formula,
        any_value(terms.average) AS average,
        any_value(terms.remark) AS remark,
        min(own.effective_events) AS fewest_events,
        fsum((terms.share * own.std_error) ** 2 * (1 - 1 / own.n_units)) AS separate_variance,
        fsum(terms.share * if(own.n_units = 1, 0, spreads.deletion_sum)) AS label_deletions,
        fsum(terms.share * (own.value - own.ci_low)) AS fall,
        fsum((terms.share * (own.value - own.ci_low)) ** 2) AS fall_squares,
        fsum(terms.share * (own.ci_high - own.value)) AS rise,
        fsum((terms.share * (own.ci_high - own.value)) ** 2) AS rise_squares
    FROM {{ ref('label_terms') }} AS terms
    INNER JOIN {{ ref('share_estimates') }} AS own
        ON terms.cell = own.cell AND terms.class = own.class AND terms.rate = own.formula
    INNER JOIN {{ ref('class_spreads') }} AS spreads
        ON terms.cell = spreads.cell AND terms.class = spreads.class AND terms.rate = spreads.formula
    GROUP BY terms.cell, terms.formula
),

combined AS (
    SELECT
        by_label.*,
        accuracy.n_items,
        accuracy.n_units,
        accuracy.effective_units,
        if(by_label.formula = 'weighted_f1', accuracy.effective_events, fewest_events) AS effective_events,
        sqrt(linear_variance * ratio(n_units, n_units - 1)) AS std_error,
        -- How much more the labels' errors add up to than if they were independent.
        if(separate_variance >= 1e-14, greatest(1, linear_variance / separate_variance), 1) AS dependence,
        average + (1 - 1 / n_units) * (label_deletions + if(by_label.formula = 'weighted_f1', shift_deletions, 0))
            AS centre,
        t(effective_units - 1) * sqrt((1 - 1 / n_units) * deletion_squares) AS half_width
    FROM by_label
    INNER JOIN {{ ref('effect_spreads') }} USING (cell, formula)
    INNER JOIN {{ ref('share_estimates') }} AS accuracy
        ON by_label.cell = accuracy.cell AND accuracy.formula = 'strict_accuracy'
)

SELECT
    cell,
    formula,
    -1 AS class,
    average AS value,
    n_items,
    n_units,
    effective_units,
    effective_events,
    1 AS top,
    std_error,
    greatest(0, least(average - least(sqrt(dependence * fall_squares), fall), centre - half_width)) AS ci_low,
    least(1, greatest(average + least(sqrt(dependence * rise_squares), rise), centre + half_width)) AS ci_high,
    remark
FROM combined
