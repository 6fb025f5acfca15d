-- Each unit's counts of each class, with a row for each weighting and side.
-- Whole rows decide whether it has a true negative: a difference of sums would leave a residue.
-- Grain: cell, unit, class.
{% for side, s in sides %}
    {% if not loop.first %}UNION ALL{% endif %}
    {% for i in positions %}
        SELECT
            {{ side }} * cell_of(cut, {{ i }}) AS cell,
            unit,
            copies,
            class,
            tp{{ s }}_{{ i }} AS tp,
            fp{{ s }}_{{ i }} AS fp,
            fn{{ s }}_{{ i }} AS fn,
            unit_weight_{{ i }} AS unit_weight,
            unit_weight_{{ i }}{% if has_undecided %} - open_{{ i }}{% endif %} AS decided_weight,
            unit_rows_{{ i }} > n_rows{{ s }}_{{ i }} AS has_tn
        FROM {{ ref('paired_class_sums') if is_paired else ref('unit_class_sums') }}
        INNER JOIN {{ ref('unit_totals') }} USING (unit)
        WHERE n_rows{{ s }}_{{ i }} > 0
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
{% endfor %}
