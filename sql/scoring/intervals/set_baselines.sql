-- `baselines` with `multi_label`. The most accurate constant answer is the commonest set. The cheapest has each
-- label that costs more to miss than to add. `exposure` is a weight times its cost multiplier.
-- Grain: cell, formula.
WITH by_reference AS MATERIALIZED (
    SELECT
        cell,
        reference,
        fsum(weight) AS support,
        fsum(m1) AS exposure
    FROM {{ ref('counted') }}
    GROUP BY cell, reference
),

by_cell AS (
    SELECT
        cell,
        bool_or(is_label(reference)) AS has_answerable,
        fsum(if(is_label(reference), 0, support)) AS unanswerable_support,
        fsum(if(is_label(reference), exposure, 0)) AS answerable,
        fsum(if(is_label(reference), 0, exposure)) AS unanswerable
    FROM by_reference
    GROUP BY cell
),

sets AS (
    SELECT * FROM by_reference
    INNER JOIN {{ ref('label_sets') }} ON by_reference.reference = label_sets.code
    WHERE is_label(by_reference.reference)
),

pooled AS (
    SELECT
        cell,
        labels,
        fsum(support) AS support
    FROM sets
    GROUP BY cell, labels
),

commonest AS (
    SELECT
        cell,
        arg_min(labels, (-support::FLOAT, labels)) AS answer
    FROM pooled
    GROUP BY cell
),

{% if has_costs %}
    by_label AS (
        SELECT
            cell,
            code,
            fsum(exposure) AS settled,
            fsum(if(list_contains(labels, code), exposure, 0)) * missed_cost([code]) AS if_left_out
        FROM (
            SELECT
                cell,
                exposure,
                labels,
                unnest(labels || undecided) AS code
            FROM sets
        ) AS decisions
        GROUP BY cell, code
    ),

    choices AS (
        SELECT
            *,
            greatest(0, answerable - settled) * false_alarm_cost([code]) AS if_given
        FROM by_label
        INNER JOIN by_cell USING (cell)
    ),

    cheapest AS (
        SELECT
            cell,
            list_sort(list(code) FILTER (if_given::FLOAT < if_left_out::FLOAT)) AS answer,
            fsum(least(if_given, if_left_out)) AS cost
        FROM choices
        GROUP BY cell
    ),
{% endif %}

-- `total` is better the lower it is. Always abstaining has no `answer`.
constants AS (
    SELECT
        cell,
        'baseline_accuracy' AS formula,
        answer,
        -fsum(support) AS total
    FROM sets
    INNER JOIN commonest USING (cell)
    WHERE without(answer, undecided) = labels
    GROUP BY cell, answer
    {% if has_costs %}
        UNION ALL
        SELECT
            cell,
            'baseline_cost' AS formula,
            coalesce(answer, []) AS answer,
            coalesce(cost, 0) + getvariable('confident_guess_cost') * unanswerable AS total
        FROM by_cell
        LEFT JOIN cheapest USING (cell)
    {% endif %}
    UNION ALL
    SELECT
        cell,
        unnest(['baseline_accuracy', 'baseline_cost']) AS formula,
        NULL AS answer,
        unnest([-unanswerable_support, if(has_answerable, getvariable('abstained_cost') * answerable, 0)]) AS total
    FROM by_cell
)

SELECT
    constants.cell,
    constants.formula,
    -1 AS class,
    totals.n_items,
    totals.n_units,
    clamp(abs(constants.total) / totals.weight, 0, if(constants.formula = 'baseline_accuracy', 1, NULL)) AS value,
    if(answer IS NULL, 'always abstaining', 'always answering ' || quoted(spelled(answer))) AS remark
FROM constants
INNER JOIN {{ ref('means') }} AS totals ON constants.cell = totals.cell AND totals.formula = 'strict_accuracy'
WHERE constants.total IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY constants.cell, constants.formula ORDER BY constants.total::FLOAT, answer IS NULL
) = 1
