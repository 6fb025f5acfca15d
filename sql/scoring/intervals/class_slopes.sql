-- What the averages, MCC and kappa make of each class, side by side. A label is `_alone` if one unit
-- holds all of it.
-- Grain: cell, class; for the labels and what is no label.
{{ config(materialized='table') }}
WITH labels AS (
    SELECT
        {% for name in ['macro_f1', 'weighted_f1', 'balanced_accuracy'] %}
            max(if(terms.formula = '{{ name }}', terms.share, NULL)) AS {{ name }}_share,
        {% endfor %}
        {% for rate in ['f1', 'recall'] %}
            max(if(terms.rate = '{{ rate }}', terms.value, NULL)) AS {{ rate }},
            max(if(terms.rate = '{{ rate }}', terms.divisor, NULL)) AS {{ rate }}_divisor,
            bool_or(terms.rate = '{{ rate }}' AND means.n_units = 1) AS {{ rate }}_alone,
        {% endfor %}
        sum(terms.support_slope) AS support_slope,
        terms.slot
    FROM {{ ref('label_terms') }} AS terms
    INNER JOIN {{ ref('means') }}
        ON terms.cell = means.cell AND terms.class = means.class AND terms.rate = means.formula
    GROUP BY terms.slot
)

SELECT
    totals.slot,
    totals.tp + totals.fn AS all_true,
    totals.tp + totals.fp AS all_said,
    labels.* EXCLUDE (slot)
FROM {{ ref('class_totals') }} AS totals
LEFT JOIN labels ON totals.slot = labels.slot
WHERE totals.class < getvariable('n_labels')
