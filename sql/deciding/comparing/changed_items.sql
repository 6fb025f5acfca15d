-- The items that were fixed, that broke, or that went from one mistake to another; costliest first.
-- Grain: item_id.
{% set named = ref('label_sets') if multi_label else source('code_names') %}
SELECT DISTINCT
    compared.item_id,
    CASE
        WHEN is_right(compared.outcome_b) THEN 'fixed'
        WHEN is_right(compared.outcome_a) THEN 'broke'
        ELSE 'still_wrong'
    END AS change,
    truth.name AS reference,
    said_a.name AS baseline,
    said_b.name AS candidate,
    compared.outcome_a::VARCHAR AS from_outcome,
    compared.outcome_b::VARCHAR AS to_outcome,
    compared.cost_b - compared.cost_a AS cost_change,
    compared.unit
FROM {{ ref('compared_items') }} AS compared
INNER JOIN {{ named }} AS truth ON compared.reference = truth.code
INNER JOIN {{ named }} AS said_a ON compared.predicted_a = said_a.code
INNER JOIN {{ named }} AS said_b ON compared.predicted_b = said_b.code
WHERE NOT compared.is_excluded AND (compared.outcome_a != compared.outcome_b OR compared.cost_a != compared.cost_b)
ORDER BY
    abs(coalesce(cost_change, 0)) DESC,
    least(compared.outcome_a, compared.outcome_b) ASC,
    change ASC,
    compared.item_id ASC
