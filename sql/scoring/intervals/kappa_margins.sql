-- Each category's weight in the references and in the answers, and how far it lies from all of either.
-- Grain: cell, formula, category.
{{ config(materialized='table') }}
WITH roles AS (
    SELECT
        cell,
        formula,
        unnest([true_category, said_category]) AS category,
        unnest([weight, 0]) AS truth,
        unnest([0, weight]) AS said,
        unnest([weight * kappa_distance(formula, true_category, said_category), 0]) AS wrong
    FROM {{ ref('kappa_kinds') }}
),

margins AS (
    SELECT
        cell,
        formula,
        category,
        fsum(COLUMNS(['truth', 'said', 'wrong']))
    FROM roles
    GROUP BY cell, formula, category
),

-- Sums of the others, since a total less the category's own could be mostly rounding.
nominal AS (
    SELECT
        *,
        coalesce(sum(truth) OVER below, 0) + coalesce(sum(truth) OVER above, 0) AS other_truth,
        coalesce(sum(said) OVER below, 0) + coalesce(sum(said) OVER above, 0) AS other_said
    FROM margins
    WINDOW
        below AS (PARTITION BY cell, formula ORDER BY category ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        above AS (PARTITION BY cell, formula ORDER BY category ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
),

graded AS (
    SELECT
        cell,
        formula,
        own.category,
        fsum(other.truth * kappa_distance(formula, own.category, other.category)) AS from_truth,
        fsum(other.said * kappa_distance(formula, own.category, other.category)) AS from_said
    FROM margins AS own
    INNER JOIN margins AS other USING (cell, formula)
    WHERE formula != 'bucket_kappa'
    GROUP BY cell, formula, own.category
)

SELECT
    nominal.*,
    coalesce(graded.from_truth, nominal.other_truth) AS from_truth,
    coalesce(graded.from_said, nominal.other_said) AS from_said
FROM nominal
LEFT JOIN graded USING (cell, formula, category)
