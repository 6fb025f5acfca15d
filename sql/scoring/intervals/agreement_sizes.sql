-- MCC and kappa with the number of items that each rests on. With one rare class both tend to its F1,
-- so that is no more than the evidence outside the commonest class.
-- Grain: cell, formula; where it is defined.
WITH minorities AS (
    SELECT
        cell,
        fsum(effective_n) - max(effective_n) AS minority_n
    FROM {{ ref('means') }}
    WHERE formula = 'confident_guess_rate' OR (formula = 'f1' AND class < getvariable('n_labels'))
    GROUP BY cell
),

own AS (
    SELECT
        cell,
        weight,
        unnest(['mcc', 'cohen_kappa']) AS formula,
        unnest([mcc, cohen_kappa]) AS value,
        unnest([mcc_divisor, cohen_kappa_divisor]) AS divisor
    FROM {{ ref('agreements') }}
)

SELECT
    own.cell,
    own.formula,
    own.value,
    accuracy.n_items,
    accuracy.n_units,
    accuracy.effective_units,
    accuracy.effective_events,
    accuracy.effective_n AS accuracy_n,
    greatest(
        1, least(accuracy.effective_n * own.divisor / own.weight ** 2 * (1 - own.value / 2), minorities.minority_n)
    ) AS n
FROM own
INNER JOIN {{ ref('means') }} AS accuracy ON own.cell = accuracy.cell AND accuracy.formula = 'strict_accuracy'
LEFT JOIN minorities ON own.cell = minorities.cell
WHERE own.value IS NOT NULL
