-- MCC and the kappas with the number of items that each rests on. With one rare class both tend to its F1,
-- so that is no more than the evidence outside the commonest class.
-- Grain: cell, formula; where it is defined.
WITH evidence AS (
    SELECT
        cell,
        class < getvariable('n_labels') AS is_a_label,
        class = -1 OR class IN (SELECT bucket FROM {{ source('labels') }}) AS is_outermost,
        effective_n
    FROM {{ ref('means') }}
    WHERE formula IN ('confident_guess_rate', 'f1')
),

minorities AS (
    SELECT
        cell,
        fsum(effective_n) FILTER (is_a_label) - max(effective_n) FILTER (is_a_label) AS of_labels,
        fsum(effective_n) FILTER (is_outermost) - max(effective_n) FILTER (is_outermost) AS of_buckets
    FROM evidence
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
    {% if kappas %}
        UNION ALL
        SELECT
            cell,
            weight,
            formula,
            value,
            unlike AS divisor
        FROM {{ ref('kappa_values') }}
    {% endif %}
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
    greatest(1, least(
        accuracy.effective_n * own.divisor / own.weight ** 2 * (1 - own.value / 2),
        if(own.formula = 'bucket_kappa', minorities.of_buckets, minorities.of_labels)
    )) AS n
FROM own
INNER JOIN {{ source('metric_names') }} ON own.formula = metric_names.metric
INNER JOIN {{ ref('means') }} AS accuracy ON own.cell = accuracy.cell AND metric_names.sized_by = accuracy.formula
LEFT JOIN minorities ON own.cell = minorities.cell
WHERE own.value IS NOT NULL
