-- The confusion matrix, with each cell's outcome and weighted cost. It holds every scored item.
-- Grain: pair, split, weighting, slice, slice_value, reference, predicted.
{% set named = ref('label_sets') if multi_label else source('code_names') %}
WITH summed AS (
    SELECT
        cell,
        reference,
        predicted,
        outcome,
        sum(n_all) AS n_items,
        fsum(weight) AS weight,
        fsum(m1 * price) AS cost
    FROM {{ ref('kind_totals') }}
    INNER JOIN {{ ref('kinds') }} USING (kind)
    GROUP BY cell, reference, predicted, outcome
)

SELECT
    cells.pair,
    cells.split,
    cells.weighting,
    cells.slice,
    cells.slice_value,
    truth.name AS reference,
    guess.name AS predicted,
    summed.outcome::VARCHAR AS outcome,
    summed.n_items,
    summed.weight,
    summed.cost
FROM summed
INNER JOIN {{ ref('named_cells') }} AS cells ON summed.cell = cells.cell
INNER JOIN {{ named }} AS truth ON summed.reference = truth.code
INNER JOIN {{ named }} AS guess ON summed.predicted = guess.code
