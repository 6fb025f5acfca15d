-- The 95% interval of each difference. Here `means` holds the mean changes, and `estimates` each
-- model's own figures. docs/metrics.md explains the formulas.
-- Grain: cell, formula, class.
CREATE OR REPLACE TEMP TABLE duel_estimates AS
WITH figures AS (
    SELECT
        abs(cell) AS cell,
        formula,
        class,
        max(if(cell < 0, value, NULL)) AS baseline,
        max(if(cell > 0, value, NULL)) AS candidate,
        candidate - baseline AS difference,
        min(effective_n) AS own_n,
        min(remark) AS remark
    FROM estimates
    GROUP BY abs(cell), formula, class
),

-- `unseen` is the square of how far one more disagreement would move an average. A label that
-- occurs for one model only has its whole vote in doubt.
votes AS (
    SELECT
        abs(cell) AS cell,
        formula,
        class,
        if(f = 1, 'f1', 'recall') AS part,
        max(share) AS share,
        count(*) = 2 AS is_shared
    FROM label_terms
    GROUP BY ALL
),

averages AS (
    SELECT
        votes.cell,
        votes.formula,
        fsum((votes.share / (if(votes.is_shared, means.effective_n, 0) + 2)) ** 2) AS unseen,
        min(means.effective_events) AS fewest_events
    FROM votes
    INNER JOIN means ON votes.cell = means.cell AND votes.class = means.class AND votes.part = means.formula
    GROUP BY votes.cell, votes.formula
),

-- Where the models' costs differ by nothing or by the worst cost, item by item, the change is that
-- of an error rate, and has its interval.
cost_changes AS (
    SELECT
        cell,
        bool_and(
            cost_a = cost_b OR abs(cost_b - cost_a) >= multiplier * getvariable('worst_cost') * (1 - 1e-9)
        ) AS are_all_or_nothing
    FROM duel_tallies
    WHERE NOT is_excluded
    GROUP BY cell
),

joined AS (
    SELECT
        figures.*,
        means.* EXCLUDE (cell, formula, class, effective_n, effective_events),
        jackknives.linear_variance,
        jackknives.deletion_squares,
        jackknives.cell IS NULL AS is_mean,
        if(figures.formula = 'expected_cost', least(cells.top_cost, stakes.stake), 1) AS stake,
        figures.formula = 'expected_cost'
        AND (stakes.has_one_multiplier AND cost_changes.are_all_or_nothing) IS NOT TRUE AS is_graded,
        cells.top_cost,
        if(
            figures.formula IN ('macro_f1', 'balanced_accuracy'), averages.fewest_events, means.effective_events
        ) AS effective_events,
        CASE
            WHEN figures.formula IN ('mcc', 'cohen_kappa') THEN least(means.effective_n, figures.own_n)
            -- False positives alone say nothing of how either model treats the class.
            WHEN figures.formula IN ('precision', 'f1') AND coalesce(class_totals.n_tp + class_totals.n_fn, 0) = 0
                THEN 0
            -- Room for heavy false positives that the sample happened not to hold.
            WHEN figures.formula = 'precision'
                THEN least(means.effective_n, ratio(means.weight, class_totals.outsider_weight))
            ELSE means.effective_n
        END AS n,
        coalesce(averages.unseen, 1 / (n + 2) ** 2) AS unseen
    FROM figures
    INNER JOIN cells ON figures.cell = cells.cell
    INNER JOIN means
        ON figures.cell = means.cell AND figures.class = means.class AND means.formula = if(
            figures.formula IN ('macro_f1', 'weighted_f1', 'balanced_accuracy', 'mcc', 'cohen_kappa'),
            'strict_accuracy',
            figures.formula
        )
    LEFT JOIN jackknives
        ON figures.cell = jackknives.cell AND figures.formula = jackknives.formula AND figures.class = jackknives.class
    LEFT JOIN averages ON figures.cell = averages.cell AND figures.formula = averages.formula
    LEFT JOIN stakes ON figures.cell = stakes.cell
    LEFT JOIN cost_changes ON figures.cell = cost_changes.cell
    LEFT JOIN class_totals ON figures.cell = class_totals.cell AND figures.class = class_totals.class
),

spread AS (
    SELECT
        *,
        CASE WHEN formula IN ('mcc', 'cohen_kappa') THEN 2 WHEN is_graded THEN top_cost ELSE stake END AS span,
        if(is_graded, seen_variance, item_variance) + mean ** 2 AS mean_square,
        -- Two imagined items, one each way. Those of a graded cost fade as real costly ones are seen.
        2 * stake ** 2 / if(is_graded, 1 + effective_events / 5, 1) AS added_squares,
        if(is_mean, n * difference / (n + 2), difference) AS centre,
        CASE
            WHEN is_mean
                THEN z() * sqrt(((n * mean_square + added_squares) / (n + 2) - centre ** 2) / (n + 2))
            WHEN n_units = 1 THEN 2 * span
            ELSE sqrt(t(effective_units - 1) ** 2 * (1 - 1 / n_units) * deletion_squares + z() ** 2 * unseen)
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
    stake,
    remark,
    if(is_mean, std_error, sqrt(linear_variance * ratio(n_units, n_units - 1))) AS std_error,
    greatest(-span, least(centre - half_width, difference)) AS ci_low,
    least(span, greatest(centre + half_width, difference)) AS ci_high
FROM spread
