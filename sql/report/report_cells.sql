-- The part of each matrix that the page draws: of labels at depth 0, and of buckets from depth 1. Past `most`
-- labels, it keeps those that take part in the costliest, then the commonest, mistakes.
-- Grain: card, depth, reference, predicted.
{{ config(materialized='table') }}
WITH all_cells AS NOT MATERIALIZED (
    SELECT
        *,
        0 AS depth
    FROM {{ ref('report_swaps') if multi_label else ref('report_all_cells') }}
    {% if has_buckets and not multi_label %}
        UNION ALL BY NAME
        SELECT * FROM {{ ref('report_folded_cells') }}
    {% endif %}
),

ends AS (
    SELECT
        card,
        depth,
        unnest([reference, predicted]) AS label,
        if(is_wrong, coalesce(cost, 0), 0) AS cost,
        if(is_wrong, n_items, 0) AS n_wrong
    FROM all_cells
),

labels AS (
    SELECT
        card,
        depth,
        label,
        label IN ('(unanswerable)', '(abstained)', '(invalid)', '(missing)'{% if multi_label %}, '(none)'{% endif %})
            AS is_special,
        count(*) FILTER (NOT is_special) OVER (PARTITION BY card, depth) AS n_labels
    FROM ends
    GROUP BY card, depth, label
    QUALIFY row_number() OVER (
        PARTITION BY card, depth, is_special ORDER BY round(sum(cost), 9) DESC, sum(n_wrong) DESC, label ASC
    ) <= {{ most }}
)

SELECT
    all_cells.*,
    truths.n_labels
FROM all_cells
INNER JOIN labels AS truths
    ON all_cells.card = truths.card AND all_cells.depth = truths.depth AND all_cells.reference = truths.label
INNER JOIN labels AS guesses
    ON all_cells.card = guesses.card AND all_cells.depth = guesses.depth AND all_cells.predicted = guesses.label
