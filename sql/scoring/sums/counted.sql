-- Each side's confusion matrix, without the items that are excluded or weigh nothing.
-- Grain: cell, kind.
SELECT
    kind_totals.* REPLACE (kinds.side * kind_totals.cell AS cell),
    kinds.side,
    kinds.reference,
    kinds.price
FROM {{ ref('kind_totals') }}
INNER JOIN {{ ref('kinds') }} ON kind_totals.kind = kinds.kind
WHERE kind_totals.n_items > 0 AND NOT kinds.is_excluded
