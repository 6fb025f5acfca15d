-- Macro-F1, weighted F1 and balanced accuracy. The interval is the wider of two: the labels' own
-- intervals combined, and the bias-corrected jackknife.
-- Grain: cell, formula.
INSERT INTO estimates BY NAME
WITH by_label AS (
    SELECT
        terms.cell,
        terms.formula,
        any_value(terms.average) AS average,
        count(*) AS n_labels,
        min(own.effective_events) AS fewest_events,
        fsum(terms.share * (own.value - own.ci_low)) AS fall,
        fsum((terms.share * (own.value - own.ci_low)) ** 2) AS fall_squares,
        fsum(terms.share * (own.ci_high - own.value)) AS rise,
        fsum((terms.share * (own.ci_high - own.value)) ** 2) AS rise_squares
    FROM label_terms AS terms
    INNER JOIN estimates AS own
        ON terms.cell = own.cell AND terms.class = own.class AND own.formula = if(terms.f = 1, 'f1', 'recall')
    GROUP BY terms.cell, terms.formula
),

by_unit AS (
    SELECT
        cell,
        formula,
        fsum(copies * influence ** 2) AS linear_variance,
        fsum(copies * deletion) AS deletions,
        fsum(copies * deletion ** 2) AS deletion_squares,
        -- How much more the labels' errors add up to than if they were independent.
        if(
            fsum(copies * separate_squares) < 1e-14,
            1,
            greatest(1, fsum(copies * influence ** 2) / fsum(copies * separate_squares))
        ) AS dependence
    FROM unit_terms
    GROUP BY cell, formula
),

combined AS (
    SELECT
        *,
        average + (1 - 1 / totals.n_units) * deletions AS centre,
        t(totals.effective_units - 1) * sqrt((1 - 1 / totals.n_units) * deletion_squares) AS half_width
    FROM by_label
    INNER JOIN by_unit USING (cell, formula)
    INNER JOIN cell_totals AS totals USING (cell)
)

SELECT
    combined.cell,
    combined.formula,
    -1 AS class,
    average AS value,
    combined.n_items,
    combined.n_units,
    combined.effective_units,
    1 AS top,
    sqrt(linear_variance * ratio(combined.n_units, combined.n_units - 1)) AS std_error,
    greatest(0, least(average - least(sqrt(dependence * fall_squares), fall), centre - half_width)) AS ci_low,
    least(1, greatest(average + least(sqrt(dependence * rise_squares), rise), centre + half_width)) AS ci_high,
    if(combined.formula = 'weighted_f1', accuracy.effective_events, fewest_events) AS effective_events,
    if(
        combined.formula != 'weighted_f1' AND n_labels < getvariable('n_labels'),
        format('covers the {} of {} labels that occur', n_labels, getvariable('n_labels')),
        NULL
    ) AS remark
FROM combined
INNER JOIN estimates AS accuracy ON combined.cell = accuracy.cell AND accuracy.formula = 'strict_accuracy'
