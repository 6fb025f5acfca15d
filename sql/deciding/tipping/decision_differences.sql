-- `mistake_differences` with `multi_label`: how much more often the candidate pays each `rule` of the costs, for
-- each label. Rows with no rule are the misses and false alarms of `positive`.
-- Grain: pair, rule, code, is_miss, is_false_alarm.
WITH sides AS (
    SELECT
        pair,
        reference,
        is_positive,
        unnest([predicted_a, predicted_b]) AS predicted,
        unnest([outcome_a, outcome_b]) AS outcome,
        unnest([is_alert_a, is_alert_b]) AS is_alert,
        unnest([-1, 1]) * w * multiplier AS extra
    FROM {{ ref('compared_items') }}
    WHERE NOT is_excluded AND predicted_a != predicted_b
),

mistakes AS MATERIALIZED (
    SELECT
        sides.*,
        is_label(sides.reference) AND sides.outcome != 'abstained' AS is_by_label,
        sides.outcome IN ('invalid', 'missing') AS is_failure,
        missed_by(guess, truth) AS missed,
        added_by(guess, truth) AS added,
        truth.labels || truth.undecided AS settled
    FROM sides
    INNER JOIN {{ ref('label_sets') }} AS truth ON sides.reference = truth.code
    INNER JOIN {{ ref('label_sets') }} AS guess ON sides.predicted = guess.code
    WHERE NOT is_right(sides.outcome)
),

-- A failure pays for a false alarm of every label, but for those that its reference has or leaves undecided.
paid AS (
    SELECT
        pair,
        'missed' AS rule,
        unnest(missed) AS code,
        extra
    FROM mistakes
    WHERE is_by_label
    UNION ALL
    SELECT
        pair,
        'false_alarm' AS rule,
        unnest(if(is_failure, settled, added)) AS code,
        if(is_failure, -extra, extra) AS extra
    FROM mistakes
    WHERE is_by_label
    UNION ALL
    SELECT
        pair,
        'false_alarm' AS rule,
        unnest(range(getvariable('n_labels'))) AS code,
        fsum(extra) AS extra
    FROM mistakes
    WHERE is_by_label AND is_failure
    GROUP BY pair
    UNION ALL
    SELECT
        pair,
        if(is_label(reference), 'abstained', 'confident_guess') AS rule,
        NULL AS code,
        extra
    FROM mistakes
    WHERE NOT is_by_label
    UNION ALL BY NAME
    SELECT
        pair,
        extra,
        is_positive AND NOT is_alert AS is_miss,
        is_alert AND NOT is_positive AS is_false_alarm
    FROM mistakes
)

SELECT
    * EXCLUDE (extra),
    fsum(paid.extra) AS extra
FROM paid
GROUP BY ALL
HAVING abs(fsum(paid.extra)) > 1e-12 * fsum(abs(paid.extra))
