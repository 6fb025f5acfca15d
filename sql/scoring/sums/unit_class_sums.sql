-- Each unit's counts of each class. It is sparse: a unit has rows only for the classes that occur in it.
-- Grain: unit, class.
{{ config(materialized='table') }}
SELECT
    {% for i in positions %}
        sum(if(is_true AND is_said, weight_{{ i }}, 0)) AS tp_{{ i }},
        sum(if(is_true, 0, weight_{{ i }})) AS fp_{{ i }},
        sum(if(is_said, 0, weight_{{ i }})) AS fn_{{ i }},
        count(if(weight_{{ i }} > 0, 1, NULL)) AS n_rows_{{ i }},
    {% endfor %}
    unit,
    class
FROM {{ ref('tallies') }}
INNER JOIN {{ ref('kind_classes') }} USING (kind)
GROUP BY unit, class
