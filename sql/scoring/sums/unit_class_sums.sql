-- Each unit's counts of each class. It is sparse: a unit has rows only for the classes that occur in it.
-- Grain: unit, class.
{{ config(materialized='table') }}
SELECT
    {% for i in positions %}
        sum(if(is_true AND is_said, weight_{{ i }}, 0)) AS tp_{{ i }},
        sum(if(is_said > is_true, weight_{{ i }}, 0)) AS fp_{{ i }},
        sum(if(is_true > is_said, weight_{{ i }}, 0)) AS fn_{{ i }},
        {% if has_undecided %}sum(if(is_true OR is_said, 0, weight_{{ i }})) AS open_{{ i }},{% endif %}
        count(if(weight_{{ i }} > 0, 1, NULL)) AS n_rows_{{ i }},
    {% endfor %}
    unit,
    class
FROM {{ ref('tallies') }}
INNER JOIN {{ ref('kind_classes') }} USING (kind)
GROUP BY unit, class
