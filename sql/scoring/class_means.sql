-- Each unit's share of each class's rates. F1 is derived from Jaccard's index, tp / (tp + fp + fn).
-- true_negatives.sql adds the units in which the class does not occur.
-- Grain: cell, formula, class, and a group of like units.
{% for source, formula, x, y, ww, n, has_low in [
    ('class_hits', 'precision', 'tp + fp', 'tp', 'tp2 + fp2', 'n_tp + n_fp', 'fp > 0'),
    ('class_hits', 'recall', 'tp + fn', 'tp', 'tp2 + fn2', 'n_tp + n_fn', 'fn > 0'),
    ('class_hits', 'f1', 'tp + fp + fn', 'tp', 'tp2 + fp2 + fn2', 'n_tp + n_fp + n_fn', 'fp + fn > 0'),
    ('class_alarms', 'false_positive_rate', 'outsiders', 'fp', 'outsiders_ww', 'outsiders_n', 'has_tn'),
] %}
    SELECT
        cell,
        '{{ formula }}' AS formula,
        class,
        n_units AS copies,
        {{ x }} AS x,
        {{ y }} AS y,
        n_units * {{ y }} AS total_yy,
        {{ ww }} AS total_ww,
        {{ n }} AS total_n,
        {{ y }} > 0 AS has_high,
        {{ has_low }} AS has_low
    FROM {{ source }}
    WHERE {{ n }} > 0
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
