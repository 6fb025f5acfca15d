-- Each unit's weight of each class, by who said so: both models, only one, or neither. Both models'
-- own counts follow from these, so one pass over the items serves them and their difference.
-- Grain: unit, class; for the classes that occur in the unit.
{{ config(materialized='table') }}
WITH summed AS (
    SELECT
        {% for i in positions %}
            {% for part, condition in [
                ('true_both', 'is_true AND said_a AND said_b'),
                ('true_a', 'is_true AND said_a > said_b'),
                ('true_b', 'is_true AND said_b > said_a'),
                ('true_neither', 'is_true AND NOT said_a AND NOT said_b'),
                ('false_both', 'NOT is_true AND said_a AND said_b'),
                ('false_a', 'NOT is_true AND said_a > said_b'),
                ('false_b', 'NOT is_true AND said_b > said_a'),
            ] + [('open', 'NOT (is_true OR said_a OR said_b)')] * has_undecided %}
                sum(if({{ condition }}, weight_{{ i }}, 0)) AS {{ part }}_{{ i }},
            {% endfor %}
            count(if(weight_{{ i }} > 0, 1, NULL)) AS n_rows_{{ i }},
            count(if(weight_{{ i }} > 0 AND (is_true OR said_a >= said_b), 1, NULL)) AS n_rows_a_{{ i }},
            count(if(weight_{{ i }} > 0 AND (is_true OR said_b >= said_a), 1, NULL)) AS n_rows_b_{{ i }},
        {% endfor %}
        unit,
        class
    FROM {{ ref('tallies') }}
    INNER JOIN {{ ref('paired_kind_classes') }} USING (kind)
    GROUP BY unit, class
)

SELECT
    {% for i in positions %}
        {% for own, other in ['ab', 'ba'] %}
            true_both_{{ i }} + true_{{ own }}_{{ i }} AS tp_{{ own }}_{{ i }},
            false_both_{{ i }} + false_{{ own }}_{{ i }} AS fp_{{ own }}_{{ i }},
            true_neither_{{ i }} + true_{{ other }}_{{ i }} AS fn_{{ own }}_{{ i }},
        {% endfor %}
    {% endfor %}
    *
FROM summed
