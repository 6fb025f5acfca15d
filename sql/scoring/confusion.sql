-- The confusion matrix, with each cell's outcome and weighted cost. It holds every scored item.
-- Grain: pair, split, weighting, slice, slice_value, reference, predicted.
WITH summed AS (
    SELECT
        cell,
        reference,
        predicted,
        outcome,
        sum(copies * n) AS n_items,
        fsum(copies * n * w) AS weight,
        fsum(copies * n * w * cost) AS cost
    FROM tallies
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
INNER JOIN named_cells AS cells ON summed.cell = cells.cell
INNER JOIN code_names AS truth ON summed.reference = truth.code
INNER JOIN code_names AS guess ON summed.predicted = guess.code
