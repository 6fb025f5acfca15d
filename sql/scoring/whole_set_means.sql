-- Each unit's share of the metrics that cover all classes. To add such a metric, add a line here
-- and declare it in fourcounts/base/metrics.py. Its paired interval follows from the same line.
-- Grain: cell, unit, formula.
{% set marks = 'w, kept, outcome, has_label, is_answered, is_positive, is_alert, cost, multiplier' %}
WITH marked AS NOT MATERIALIZED (
    SELECT
        tallies.*,
        if(tallies.is_excluded, 0, tallies.w) AS kept,
        is_label(tallies.reference) AS has_label,
        is_label(tallies.predicted) AS is_answered,
        coalesce(truth.is_positive, FALSE) AS is_positive,
        coalesce(guess.is_positive, FALSE) AS is_alert
    FROM {{ relation }} AS tallies
    LEFT JOIN labels AS truth ON tallies.reference = truth.code
    LEFT JOIN labels AS guess ON tallies.predicted = guess.code
),

-- These metrics see only the `marks`. Units that differ in nothing else can be taken together.
signatures AS (
    SELECT
        cell,
        unit,
        copies,
        {% if keeps_units %}unit{% else %}signature(n, hash({{ marks }})){% endif %} AS signature
    FROM marked
    GROUP BY cell, unit, copies
),

kinds AS (
    SELECT
        cell,
        min(unit) AS unit,
        sum(copies)::BIGINT AS copies
    FROM signatures
    GROUP BY cell, signature
),

seen AS (
    SELECT
        cell,
        unit,
        kinds.copies,
        marked.n,
        coalesce(is_costly(cost, multiplier), FALSE) AS is_high,
        {{ marks }}
    FROM marked
    INNER JOIN kinds USING (cell, unit)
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
        share_sums(n, kept, outcome IN ('abstained'::OUTCOME, 'correct_abstention'::OUTCOME)) AS abstention_rate,
        share_sums(n, kept, outcome = 'invalid'::OUTCOME) AS invalid_rate,
        share_sums(n, w, outcome = 'missing'::OUTCOME) AS missing_rate,
        share_sums(n, kept, is_alert) AS alert_rate,
        share_sums(n, kept, is_positive AND NOT is_alert) AS miss_rate,
        share_sums(n, if(has_label, 0, kept), is_answered) AS confident_guess_rate,
        share_sums(n, if(is_answered, kept, 0), is_right(outcome)) AS answered_accuracy,
        -- 2 tp / (predicted + support) is a share in which each side carries half an item's weight.
        share_sums(n, kept * (has_label::INTEGER + is_answered::INTEGER) / 2, is_right(outcome)) AS micro_f1,
        mean_sums(n, kept, coalesce(cost, 0), is_high, NOT is_high) AS expected_cost
    FROM seen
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
