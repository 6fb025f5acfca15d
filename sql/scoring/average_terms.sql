-- The averages over labels, taken apart by label and by unit.
-- A label's figure is (1 + f) tp / (support + f × predicted): F1 where f is 1, recall where it is 0.

-- `share` is the label's vote. `pull` is how the average moves as the label gains support.
-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE label_terms AS
WITH terms AS (
    SELECT
        totals.cell,
        averages.formula,
        totals.class,
        averages.f,
        totals.tp + totals.fn AS support,
        totals.n_tp + totals.n_fn AS n_support,
        totals.tp + totals.fn + averages.f * (totals.tp + totals.fp) AS divisor,
        totals.n_tp + totals.n_fn + averages.f * totals.n_fp AS n_items,
        (1 + averages.f) * totals.tp / divisor AS value,
        if(averages.formula = 'weighted_f1', support, 1) AS votes
    FROM class_totals AS totals
    CROSS JOIN (VALUES ('macro_f1', 1), ('weighted_f1', 1), ('balanced_accuracy', 0)) AS averages (formula, f)
    WHERE totals.class < getvariable('n_labels') AND totals.n_tp + totals.n_fn + averages.f * totals.n_fp > 0
),

averaged AS (
    SELECT
        cell,
        formula,
        fsum(votes) AS all_votes,
        fsum(votes * value) / fsum(votes) AS average,
        sum(n_support) AS n_all_support
    FROM terms
    GROUP BY cell, formula
    HAVING max(votes) > 0
)

SELECT
    terms.*,
    averaged.* EXCLUDE (cell, formula),
    terms.votes / averaged.all_votes AS share,
    if(terms.formula = 'weighted_f1', (terms.value - averaged.average) / averaged.all_votes, 0) AS pull
FROM terms
INNER JOIN averaged USING (cell, formula);

-- `influence` is a unit's linear effect on the average, and `deletion` the effect of leaving it out.
-- Grain: cell, formula, unit.
CREATE OR REPLACE TEMP VIEW unit_terms AS
WITH effects AS (
    SELECT
        terms.cell,
        terms.formula,
        terms.all_votes,
        terms.n_all_support,
        units.unit,
        units.copies,
        units.tp + units.fn AS unit_support,
        units.n_tp + units.n_fn AS n_unit_support,
        unit_support + terms.f * (units.tp + units.fp) AS unit_divisor,
        terms.share * ((1 + terms.f) * units.tp - terms.value * unit_divisor) / terms.divisor AS effect,
        if(
            n_unit_support + terms.f * units.n_fp = terms.n_items, 0, ratio(effect, 1 - unit_divisor / terms.divisor)
        ) AS deleted_effect,
        unit_support * terms.pull AS shift
    FROM unit_classes AS units
    INNER JOIN label_terms AS terms ON units.cell = terms.cell AND units.class = terms.class
)

SELECT
    cell,
    formula,
    unit,
    copies,
    fsum(effect ** 2) AS separate_squares,
    fsum(effect + shift) AS influence,
    fsum(deleted_effect) + if(
        formula != 'weighted_f1' OR sum(n_unit_support) = n_all_support,
        0,
        ratio(fsum(shift), 1 - fsum(unit_support) / all_votes)
    ) AS deletion
FROM effects
GROUP BY cell, formula, unit, copies, all_votes, n_all_support;
