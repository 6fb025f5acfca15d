-- The part of each confusion matrix that the page draws. Past `most` labels, it keeps those that take
-- part in the costliest, then the commonest, mistakes.
-- Grain: card, reference, predicted.
{{ config(materialized='table') }}
WITH ends AS (
    SELECT
        card,
        unnest([reference, predicted]) AS label,
        if(is_wrong, coalesce(cost, 0), 0) AS cost,
        if(is_wrong, n_items, 0) AS n_wrong
    FROM {{ ref('report_all_cells') }}
),

labels AS (
    SELECT
        card,
        label,
        label IN ('(unanswerable)', '(abstained)', '(invalid)', '(missing)') AS is_special,
        count(*) FILTER (NOT is_special) OVER (PARTITION BY card) AS n_labels
    FROM ends
    GROUP BY card, label
    QUALIFY row_number() OVER (
        PARTITION BY card, is_special ORDER BY round(sum(cost), 9) DESC, sum(n_wrong) DESC, label ASC
    ) <= {{ most }}
)

SELECT
    all_cells.*,
    truths.n_labels
FROM {{ ref('report_all_cells') }} AS all_cells
INNER JOIN labels AS truths ON all_cells.card = truths.card AND all_cells.reference = truths.label
INNER JOIN labels AS guesses ON all_cells.card = guesses.card AND all_cells.predicted = guesses.label
