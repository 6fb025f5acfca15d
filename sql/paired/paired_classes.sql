-- `paired_class_sums` of the labels and buckets, with a row for each weighting.
-- Grain: cell, unit, class.
{% for i in positions %}
    SELECT
        cell_of(cut, {{ i }}) AS cell,
        copies,
        class,
        {% for column in ['tp_a', 'fp_a', 'fn_a', 'tp_b', 'fp_b', 'fn_b', 'true_neither', 'unit_weight'] %}
            {{ column }}_{{ i }} AS {{ column }},
        {% endfor %}
        true_both_{{ i }} + false_both_{{ i }} AS agreed,
        unit_weight_{{ i }}{% if has_undecided %} - open_{{ i }}{% endif %} AS decided_weight,
        true_a_{{ i }} + true_b_{{ i }} AS true_changed,
        false_a_{{ i }} + false_b_{{ i }} AS false_changed,
        true_both_{{ i }} + true_neither_{{ i }} > 0 AS has_true_unchanged,
        false_both_{{ i }} AS false_both,
        unit_rows_{{ i }} > n_rows_{{ i }} AS has_tn
    FROM {{ ref('paired_class_sums') }}
    INNER JOIN {{ ref('unit_totals') }} USING (unit)
    WHERE n_rows_{{ i }} > 0 AND class >= 0
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
