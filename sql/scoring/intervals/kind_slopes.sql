-- How the averages, MCC and kappa move as an item of each kind gains weight. A `d_` is a total's slope.
-- `shift` is the part of weighted F1's slope that comes from the labels' votes, and `leverage` the
-- share of its classes that a weight of 1 makes up.
-- Grain: cell, kind.
{{ config(materialized='table') }}
WITH classes AS (
    SELECT
        counted.cell,
        counted.kind,
        class_slopes.*,
        kind_classes.class,
        is_true::INTEGER AS truth,
        is_said::INTEGER AS said,
        (2 * truth * said - f1 * (truth + said)) / f1_divisor AS f1_slope,
        truth * (said - recall) / recall_divisor AS recall_slope
    FROM {{ ref('counted') }}
    INNER JOIN {{ ref('kind_classes') }} USING (kind, side)
    INNER JOIN {{ ref('class_slopes') }} ON slot_of(counted.cell, kind_classes.class) = class_slopes.slot
),

by_kind AS (
    SELECT
        cell,
        kind,
        {% for name, rate in [('macro_f1', 'f1'), ('weighted_f1', 'f1'), ('balanced_accuracy', 'recall')] %}
            coalesce(sum({{ name }}_share * {{ rate }}_slope), 0) AS {{ name }},
        {% endfor %}
        coalesce(sum(truth * support_slope), 0) AS shift,
        sum(if(class >= 0, truth, 0))::DOUBLE AS support,
        sum(greatest(ratio(truth, all_true), ratio(said, all_said))) AS leverage,
        sum(truth * (1 - said)) AS d_wrong,
        sum(truth * all_said + said * all_true) AS shared_ts,
        2 * sum(truth * all_true) AS shared_tt,
        2 * sum(said * all_said) AS shared_ss
    FROM classes
    GROUP BY cell, kind
){% if multi_label %}

    SELECT
        cell,
        kind,
        macro_f1,
        weighted_f1,
        shift,
        support,
        leverage
    FROM by_kind
{% else %},

slopes AS (
    SELECT
        *,
        {% for pairs in ['ts', 'tt', 'ss'] %}
            2 * weight - shared_{{ pairs }} AS d_{{ pairs }},
        {% endfor %}
        d_ts - d_wrong * weight - wrong AS d_excess
    FROM by_kind
    INNER JOIN {{ ref('agreements') }} USING (cell)
)

SELECT
    cell,
    kind,
    macro_f1,
    weighted_f1,
    balanced_accuracy,
    d_excess / mcc_divisor - mcc * (d_tt / tt + d_ss / ss) / 2 AS mcc,
    d_excess / cohen_kappa_divisor - cohen_kappa * d_ts / ts AS cohen_kappa,
    {% for name in kappas %}
        coalesce(kappas.{{ name }}, 0) AS {{ name }},
        coalesce(kappas.{{ name }}_share, 0) AS {{ name }}_share,
    {% endfor %}
    shift,
    support,
    leverage
FROM slopes
{% if kappas %}LEFT JOIN {{ ref('kappa_slopes') }} AS kappas USING (cell, kind){% endif %}
{% endif %}
