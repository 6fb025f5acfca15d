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
{% set averages = [('macro_f1', 1), ('weighted_f1', 1), ('balanced_accuracy', 0)] %}
-- The three averages lie side by side until the units are summed, which saves two thirds of the rows.
WITH labelled AS (
    SELECT
        cell,
        class,
        {% for name, _ in averages %}
            {% for column in ['share', 'value', 'divisor', 'n_items'] %}
                max({{ column }}) FILTER (formula = '{{ name }}') AS {{ name }}_{{ column }},
            {% endfor %}
        {% endfor %}
        max(pull) FILTER (formula = 'weighted_f1') AS pull
    FROM label_terms
    GROUP BY cell, class
),

effects AS (
    SELECT
        cell,
        unit,
        copies,
        tp + fn AS support,
        n_tp + n_fn AS n_support,
        {% for name, f in averages %}
            (support + {{ f }} * (tp + fp)) / {{ name }}_divisor AS {{ name }}_part,
            {{ name }}_share
            * ({{ 1 + f }} * tp / {{ name }}_divisor - {{ name }}_value * {{ name }}_part) AS {{ name }},
            if(n_support + {{ f }} * n_fp = {{ name }}_n_items, 0, ratio({{ name }}, 1 - {{ name }}_part))
                AS {{ name }}_deleted,
        {% endfor %}
        support * pull AS shift
    FROM unit_classes
    INNER JOIN labelled USING (cell, class)
),

units AS (
    SELECT
        cell,
        unit,
        copies,
        sum(shift) AS shift,
        sum(support) AS support,
        sum(n_support) AS n_support,
        unnest([{% for name, _ in averages %}'{{ name }}', {% endfor %}]) AS formula,
        unnest([
            {% for name, _ in averages %}
                {
                    'separate_squares': sum({{ name }} * {{ name }}),
                    'effect': sum({{ name }}),
                    'deleted_effect': sum({{ name }}_deleted)
                },
            {% endfor %}
        ], recursive := TRUE)
    FROM effects
    GROUP BY cell, unit, copies
),

votes AS (
    SELECT DISTINCT
        cell,
        all_votes,
        n_all_support
    FROM label_terms
    WHERE formula = 'weighted_f1'
)

SELECT
    cell,
    formula,
    unit,
    copies,
    separate_squares,
    effect + if(formula = 'weighted_f1', shift, 0) AS influence,
    deleted_effect + if(
        formula != 'weighted_f1' OR n_support = n_all_support, 0, ratio(shift, 1 - support / all_votes)
    ) AS deletion
FROM units
LEFT JOIN votes USING (cell)
WHERE effect IS NOT NULL;
