-- How the further kappas move as an item of each kind gains weight, and the `share` that it adds to their divisor.
-- Grain: cell, kind.
WITH slopes AS (
    SELECT
        kinds.cell,
        kinds.kind,
        kinds.formula,
        (truth.from_said + guess.from_truth) / totals.chance - 1 / totals.weight AS share,
        (1 - totals.value) * share
        - kappa_distance(kinds.formula, true_category, said_category) * totals.weight / totals.chance AS slope
    FROM {{ ref('kappa_kinds') }} AS kinds
    INNER JOIN {{ ref('kappa_values') }} AS totals ON kinds.cell = totals.cell AND kinds.formula = totals.formula
    INNER JOIN {{ ref('kappa_margins') }} AS truth
        ON kinds.cell = truth.cell AND kinds.formula = truth.formula AND kinds.true_category = truth.category
    INNER JOIN {{ ref('kappa_margins') }} AS guess
        ON kinds.cell = guess.cell AND kinds.formula = guess.formula AND kinds.said_category = guess.category
)

SELECT
    {% for name in kappas %}
        max(if(formula = '{{ name }}', slope, NULL)) AS {{ name }},
        max(if(formula = '{{ name }}', share, NULL)) AS {{ name }}_share,
    {% endfor %}
    cell,
    kind
FROM slopes
GROUP BY cell, kind
