-- How each unit moves the averages, MCC and kappa. Its `influence` is the linear effect, and its
-- `deletion` the effect of leaving it out. For a light unit the two differ by under `light_share`, so
-- the influence serves for both. The other kappas' deletions take the unit's share of their divisor to first order.
-- Grain: cell, unit.
WITH supports AS (
    SELECT
        cell,
        weight AS all_support,
        n_units AS n_supporting
    FROM {{ ref('means') }}
    WHERE formula = '{{ 'micro_recall' if multi_label or bucket_answers else 'answerable_accuracy' }}'
)

SELECT
    {% for name in kappas %}
        own.{{ name }} AS {{ name }}_influence,
        clamp(deleted(own.{{ name }}, own.{{ name }}_share), -2, 2) AS {{ name }}_deletion,
    {% endfor %}
    {% for name in jackknifed if name != 'weighted_f1' and name not in kappas %}
        own.{{ name }} AS {{ name }}_influence,
        if(own.is_heavy, heavy.{{ name }}, own.{{ name }}) AS {{ name }}_deletion,
    {% endfor %}
    if(n_supporting = 1, 0, ratio(own.shift, 1 - own.support / all_support)) AS shift_deletion,
    own.weighted_f1 + own.shift AS weighted_f1_influence,
    if(own.is_heavy, heavy.weighted_f1, own.weighted_f1) + shift_deletion AS weighted_f1_deletion,
    cell,
    unit,
    own.copies
FROM {{ ref('unit_influences') }} AS own
LEFT JOIN {{ ref('heavy_deletions') }} AS heavy USING (cell, unit)
LEFT JOIN supports USING (cell)
