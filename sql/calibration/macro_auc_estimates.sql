-- The mean of the labels' ROC AUC, or a difference of two, with its 95% interval. It needs `by_label`.
-- Its size is that at which one mean would vary as the mean of the labels' figures does.
-- Grain: cell.
{% from 'templates/score_intervals.sql' import score_intervals, shares %}
WITH labels AS (
    SELECT
        * EXCLUDE (cell),
        cell AS slot,
        cell // getvariable('n_slots') AS cell,
        count(*) OVER (PARTITION BY cell // getvariable('n_slots')) AS n_labels
    FROM {{ ref('score_estimates') }}
    WHERE metric = 'roc_auc'
),

averaged AS (
    SELECT
        cell,
        avg(COLUMNS(['baseline', 'candidate', 'value'])),
        count(*) ** 2 / fsum(1 / effective_n) AS n,
        count(*) ** 2 / fsum(1 / effective_units) AS pooled_units,
        min(effective_events) AS effective_events,
        count(*) AS n_labels
    FROM labels
    GROUP BY cell
),

moves AS (
    SELECT
        labels.cell,
        sum(units.side * units.roc_auc / labels.n_labels) AS influence,
        sum(units.side * deleted(units.roc_auc, {{ shares.roc_auc }}) / labels.n_labels) AS deletion
    FROM {{ ref('score_units') }} AS units
    INNER JOIN {{ ref('score_figures') }} AS own ON units.cell = own.cell AND units.side = own.side
    INNER JOIN labels ON units.cell = labels.slot
    GROUP BY labels.cell, units.unit
),

spreads AS (
    SELECT
        cell,
        count(*) AS n_units,
        fsum(influence ** 2) AS influences,
        fsum(deletion ** 2) AS deletions
    FROM moves
    GROUP BY cell
),

figures AS (
    SELECT
        *,
        'macro_roc_auc' AS metric,
        least(pooled_units, n_units) AS effective_units,
        0 AS excess_above,
        0 AS excess_below
    FROM averaged
    INNER JOIN spreads USING (cell)
)

SELECT
    intervals.*,
    if(
        averaged.n_labels < getvariable('n_labels'),
        format('covers the {} of {} labels that have one', averaged.n_labels, getvariable('n_labels')),
        NULL
    ) AS remark
FROM ({{ score_intervals('figures') }}) AS intervals
INNER JOIN averaged USING (cell)
