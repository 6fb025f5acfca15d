-- Each unit's share of the metrics that cover all classes. To add such a metric, add a line here
-- and declare it in fourcounts/metrics.py. Its paired interval follows from the same line.
-- Grain: cell, unit, formula.
WITH marked AS (
    SELECT
        tallies.*,
        if(tallies.is_excluded, 0, tallies.w) AS kept,
        coalesce(truth.is_positive, FALSE) AS is_positive,
        coalesce(guess.is_positive, FALSE) AS is_alert
    FROM {{ source }} AS tallies
    LEFT JOIN labels AS truth ON tallies.reference = truth.code
    LEFT JOIN labels AS guess ON tallies.predicted = guess.code
),

units AS (
    SELECT
        cell,
        unit,
        copies,
        share_sums(n, kept, is_right(outcome)) AS strict_accuracy,
        share_sums(n, kept, is_right_bucket(outcome)) AS bucketed_accuracy,
        share_sums(n, kept, outcome = 'within_bucket'::OUTCOME) AS within_bucket_rate,
        share_sums(n, kept, outcome = 'cross_bucket'::OUTCOME) AS cross_bucket_rate,
        share_sums(n, kept, predicted = abstained_code()) AS abstention_rate,
        share_sums(n, kept, predicted = invalid_code()) AS invalid_rate,
        share_sums(n, w, predicted = missing_code()) AS missing_rate,
        share_sums(n, kept, is_alert) AS alert_rate,
        share_sums(n, kept, is_positive AND NOT is_alert) AS miss_rate,
        share_sums(n, if(is_label(reference), 0, kept), is_label(predicted)) AS confident_guess_rate,
        share_sums(n, if(is_label(predicted), kept, 0), is_right(outcome)) AS answered_accuracy,
        -- 2 tp / (predicted + support) is a share in which each side carries half an item's weight.
        share_sums(
            n, kept * (is_label(reference)::INTEGER + is_label(predicted)::INTEGER) / 2, is_right(outcome)
        ) AS micro_f1,
        mean_sums(n, kept, coalesce(cost, 0), is_costly(cost, multiplier), TRUE) AS expected_cost
    FROM marked
    GROUP BY cell, unit, copies
)

SELECT
    cell,
    unit,
    formula,
    -1 AS class,
    copies,
    sums.x,
    sums.y,
    copies * sums.yy AS total_yy,
    copies * sums.ww AS total_ww,
    copies * sums.n AS total_n,
    sums.has_high,
    sums.has_low
FROM units
UNPIVOT (sums FOR formula IN (COLUMNS(* EXCLUDE (cell, unit, copies))))
WHERE sums.n > 0
