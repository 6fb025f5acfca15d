-- Each kind of mistake, with its part of the expected cost.
-- Grain: outcome, reference, predicted.
WITH cells AS (
    SELECT * FROM confusion
    WHERE
        model_version = $model AND reference_version = $reference AND split = $split
        AND weighting = $weighting AND slice = '(all)'
        AND (outcome != 'missing' OR (SELECT rubric.missing FROM rubric) = 'wrong')
)

SELECT
    outcome,
    reference,
    predicted,
    n_items,
    cost / nullif(sum(weight) OVER (), 0) AS cost_per_item,
    cost / nullif(sum(cost) OVER (), 0) AS share_of_cost
FROM cells
QUALIFY outcome NOT IN ('correct', 'correct_abstention')
ORDER BY cost DESC NULLS LAST, outcome = 'within_bucket' ASC, n_items DESC, reference ASC, predicted ASC
