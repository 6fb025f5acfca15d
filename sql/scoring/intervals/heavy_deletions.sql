-- How the averages, MCC and kappa would move if a heavy unit were left out. Weighted F1 keeps its votes here.
-- Grain: cell, unit.
WITH heavy AS (
    SELECT
        cell,
        unit
    FROM {{ ref('unit_influences') }}
    WHERE is_heavy
),

classes AS (
    SELECT
        *,
        tp + fn AS truth,
        tp + fp AS said,
        if(f1_alone, 0, ratio(2 * tp - f1 * (truth + said), f1_divisor - truth - said)) AS f1_deletion,
        if(recall_alone, 0, ratio(tp - recall * truth, recall_divisor - truth)) AS recall_deletion
    FROM {{ ref('unit_classes') }}
    SEMI JOIN heavy USING (cell, unit)
    INNER JOIN {{ ref('class_slopes') }} ON slot_of(unit_classes.cell, unit_classes.class) = class_slopes.slot
),

units AS (
    SELECT
        cell,
        unit,
        {% for name, rate in [('macro_f1', 'f1'), ('weighted_f1', 'f1'), ('balanced_accuracy', 'recall')] %}
            sum({{ name }}_share * {{ rate }}_deletion) AS {{ name }},
        {% endfor %}
        sum(truth) AS own_weight,
        sum(fn) AS own_wrong,
        sum(truth * (all_said - said) + said * all_true) AS alike_ts,
        sum(truth * (2 * all_true - truth)) AS alike_tt,
        sum(said * (2 * all_said - said)) AS alike_ss
    FROM classes
    GROUP BY cell, unit
){% if multi_label %}

    SELECT * FROM units
{% else %},

-- The unit's items take part in `own_pairs` of the pairs, of which `alike_` did not count.
rests AS (
    SELECT
        *,
        own_weight * (2 * weight - own_weight) AS own_pairs,
        {% for pairs in ['ts', 'tt', 'ss'] %}
            {{ pairs }} - (own_pairs - alike_{{ pairs }}) AS rest_{{ pairs }},
        {% endfor %}
        (wrong - own_wrong) * (weight - own_weight) AS rest_wrong
    FROM units
    INNER JOIN {{ ref('agreements') }} USING (cell)
)

SELECT
    cell,
    unit,
    {% for name in ['mcc', 'cohen_kappa'] %}
        -- If nothing is defined without the unit, all the agreement beyond chance rests on it.
        {{ name }} - coalesce(
            (rest_ts - rest_wrong) / agreement_divisor('{{ name }}', rest_ts, rest_tt, rest_ss, weight), 0
        ) AS {{ name }},
    {% endfor %}
    macro_f1,
    weighted_f1,
    balanced_accuracy
FROM rests
{% endif %}
