-- How each unit moves the averages, MCC and kappa. Its `influence` is the linear effect, and its
-- `deletion` the effect of leaving it out. A `d_` is a total's slope in the unit's weight.
-- Grain: cell, unit.
WITH classes AS (
    SELECT
        *,
        tp + fn AS truth,
        tp + fp AS said,
        2 * tp - f1 * (tp + fn + (tp + fp)) AS f1_gap,
        tp - recall * (tp + fn) AS recall_gap
    FROM {{ ref('unit_classes') }}
    INNER JOIN {{ ref('class_slopes') }} ON slot_of(unit_classes.cell, unit_classes.class) = class_slopes.slot
),

moves AS (
    SELECT
        *,
        f1_gap / f1_divisor AS f1_influence,
        recall_gap / recall_divisor AS recall_influence,
        if(f1_alone, 0, ratio(f1_gap, f1_divisor - truth - said)) AS f1_deletion,
        if(recall_alone, 0, ratio(recall_gap, recall_divisor - truth)) AS recall_deletion
    FROM classes
),

units AS (
    SELECT
        cell,
        unit,
        copies,
        {% for name, rate in [('macro_f1', 'f1'), ('weighted_f1', 'f1'), ('balanced_accuracy', 'recall')] %}
            sum({{ name }}_share * {{ rate }}_influence) AS {{ name }}_influence,
            sum({{ name }}_share * {{ rate }}_deletion) AS {{ name }}_deletion,
        {% endfor %}
        sum(truth * support_slope) AS shift,
        sum(if(class >= 0, truth, 0)) AS support,
        sum(truth) AS d_weight,
        sum(fn) AS d_wrong,
        sum(truth * all_said + said * all_true) AS shared_ts,
        2 * sum(truth * all_true) AS shared_tt,
        2 * sum(said * all_said) AS shared_ss,
        sum(truth * said) AS own_ts,
        sum(truth * truth) AS own_tt,
        sum(said * said) AS own_ss
    FROM moves
    GROUP BY cell, unit, copies
),

totals AS (
    SELECT
        cell,
        any_value(COLUMNS(['weight', 'wrong', 'ts', 'tt', 'ss'])),
        {% for name in ['mcc', 'cohen_kappa'] %}
            max(if(formula = '{{ name }}', value, NULL)) AS {{ name }},
            max(if(formula = '{{ name }}', divisor, NULL)) AS {{ name }}_divisor,
        {% endfor %}
    FROM {{ ref('agreements') }}
    GROUP BY cell
),

supports AS (
    SELECT
        cell,
        weight AS all_support,
        n_units AS n_supporting
    FROM {{ ref('means') }}
    WHERE formula = 'answerable_accuracy'
),

slopes AS (
    SELECT
        *,
        {% for pairs in ['ts', 'tt', 'ss'] %}
            2 * weight * d_weight - shared_{{ pairs }} AS d_{{ pairs }},
            {{ pairs }} - d_{{ pairs }} + (d_weight * d_weight - own_{{ pairs }}) AS rest_{{ pairs }},
        {% endfor %}
        d_wrong * weight + wrong * d_weight AS d_errors
    FROM units
    LEFT JOIN totals USING (cell)
    LEFT JOIN supports USING (cell)
)

SELECT
    {% for name, slope in [('mcc', '(d_tt / tt + d_ss / ss) / 2'), ('cohen_kappa', 'd_ts / ts')] %}
        (d_ts - d_errors) / {{ name }}_divisor - {{ name }} * ({{ slope }}) AS {{ name }}_influence,
        -- If nothing is defined without the unit, all the agreement beyond chance rests on it.
        {{ name }} - coalesce(
            (rest_ts - (wrong - d_wrong) * (weight - d_weight))
            / agreement_divisor('{{ name }}', rest_ts, rest_tt, rest_ss, weight),
            0
        ) AS {{ name }}_deletion,
    {% endfor %}
    macro_f1_influence,
    macro_f1_deletion,
    balanced_accuracy_influence,
    balanced_accuracy_deletion,
    weighted_f1_influence + shift AS weighted_f1_influence,
    weighted_f1_deletion + if(n_supporting = 1, 0, ratio(shift, 1 - support / all_support)) AS weighted_f1_deletion,
    cell,
    unit,
    copies
FROM slopes
