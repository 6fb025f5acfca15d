-- The 95% interval of each difference. docs/metrics.md explains the formulas.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
WITH votes AS (
    SELECT
        abs(cell) AS cell,
        formula,
        class,
        rate,
        max(share) AS share,
        count(*) = 2 AS is_shared
    FROM {{ ref('label_terms') }}
    GROUP BY ALL
),

-- `unseen` is the square of how far one more disagreement would move an average. A label that
-- occurs for one model only has its whole vote in doubt.
averages AS (
    SELECT
        votes.cell,
        votes.formula,
        fsum((votes.share / (if(votes.is_shared, changes.effective_n, 0) + 2)) ** 2) AS unseen,
        min(changes.effective_events) AS fewest_events
    FROM votes
    INNER JOIN {{ ref('mean_changes') }} AS changes
        ON votes.cell = changes.cell AND votes.class = changes.class AND votes.rate = changes.formula
    GROUP BY votes.cell, votes.formula
),

figures AS (
    SELECT
        paired_values.*,
        metric_names.interval,
        metric_names.top AS widest,
        -- The mean change whose sample size the figure borrows.
        coalesce(metric_names.sized_by, paired_values.formula) AS sized_by
    FROM {{ ref('paired_values') }}
    INNER JOIN {{ source('metric_names') }} ON paired_values.formula = metric_names.metric
),

joined AS (
    SELECT
        figures.*,
        changes.* EXCLUDE (cell, formula, class, effective_n, effective_events, linear_variance),
        jackknives.linear_variance,
        jackknives.deletion_squares,
        jackknives.cell IS NULL AS is_mean,
        {% if has_costs %}
            if(figures.interval = 'cost', costs.top, figures.widest) AS top,
            figures.interval = 'cost' AND costs.is_graded AS is_graded,
            costs.top_cost,
        {% else %}
            figures.widest AS top,
            FALSE AS is_graded,
            NULL AS top_cost,
        {% endif %}
        if(
            figures.formula IN ('macro_f1', 'balanced_accuracy'), averages.fewest_events, changes.effective_events
        ) AS effective_events,
        CASE
            WHEN figures.interval = 'agreement' THEN least(changes.effective_n, figures.own_n)
            -- False positives alone say nothing of how either model treats the class.
            WHEN figures.formula IN ('precision', 'f1') AND own.n_tp + own.n_fn = 0 THEN 0
            -- Room for heavy false positives that the sample happened not to hold.
            WHEN figures.formula = 'precision'
                THEN least(changes.effective_n, ratio(changes.weight * own.outsiders, own.outsiders2))
            ELSE changes.effective_n
        END AS n,
        averages.unseen
    FROM figures
    INNER JOIN {{ ref('mean_changes') }} AS changes
        ON figures.cell = changes.cell AND figures.class = changes.class AND figures.sized_by = changes.formula
    LEFT JOIN {{ ref('jackknives') }}
        ON figures.cell = jackknives.cell AND figures.formula = jackknives.formula AND figures.class = jackknives.class
    LEFT JOIN averages ON figures.cell = averages.cell AND figures.formula = averages.formula
    LEFT JOIN {{ ref('class_totals') }} AS own ON figures.cell = own.cell AND figures.class = own.class
    {% if has_costs %}LEFT JOIN {{ ref('cost_changes') }} AS costs ON figures.cell = costs.cell{% endif %}
),

spread AS (
    SELECT
        *,
        CASE WHEN joined.interval = 'agreement' THEN 2 WHEN is_graded THEN top_cost ELSE top END AS span,
        if(is_graded, seen_variance, item_variance) + mean ** 2 AS mean_square,
        -- Two imagined items, one each way. Those of a graded cost fade as real costly ones are seen.
        2 * top ** 2 / if(is_graded, 1 + effective_events / 5, 1) AS added_squares,
        if(is_mean, n * difference / (n + 2), difference) AS centre,
        CASE
            WHEN is_mean
                THEN z() * sqrt(((n * mean_square + added_squares) / (n + 2) - centre ** 2) / (n + 2))
            WHEN n_units = 1 THEN 2 * span
            ELSE sqrt(
                t(effective_units - 1) ** 2 * (1 - 1 / n_units) * deletion_squares
                + z() ** 2 * coalesce(unseen, (top / (n + 2)) ** 2)
            )
        END AS half_width
    FROM joined
)

SELECT
    cell,
    formula,
    class,
    baseline,
    candidate,
    difference,
    n_items,
    n_units,
    effective_units,
    effective_events,
    top,
    remark,
    if(is_mean, std_error, sqrt(linear_variance * ratio(n_units, n_units - 1))) AS std_error,
    greatest(-span, least(centre - half_width, difference)) AS ci_low,
    least(span, greatest(centre + half_width, difference)) AS ci_high
FROM spread
