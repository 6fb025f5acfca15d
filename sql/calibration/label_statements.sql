-- `statements` for each label: its `p_<label>`, and whether the reference has it. `cell` numbers a label in a cell.
-- Grain: cell, item; where every side has a score, and the reference decides the label.
{{ config(materialized='table') }}
{% set first = 'chances' ~ sides[0][1] %}
WITH placed AS (
    SELECT
        cuts.cut,
        {{ first }}.code,
        hash(sliced.unit) AS unit,
        sliced.share,
        {% for _, s in sides %}
            chances{{ s }}.chance AS stated{{ s }},
            {% if multi_label %}
                list_contains(truth.labels, {{ first }}.code) AS hit{{ s }},
            {% else %}
                sliced.reference = {{ first }}.code AS hit{{ s }},
            {% endif %}
        {% endfor %}
        [{% for i in positions %}sliced.weight_{{ i }}, {% endfor %}]::DOUBLE[] AS weights
    FROM {{ ref('sliced') }}
    INNER JOIN {{ ref('label_cuts') }} AS cuts ON sliced.cut_code = cuts.cut_code AND cuts.is_judged
    {% for _, s in sides %}
        INNER JOIN {{ ref('label_chances') }} AS chances{{ s }}
            ON
                cuts.scorer{{ s }} = chances{{ s }}.pair AND sliced.item_id = chances{{ s }}.item_id
                AND sliced.trial{{ s }} IS NOT DISTINCT FROM chances{{ s }}.trial
                {% if not loop.first %}AND {{ first }}.code = chances{{ s }}.code{% endif %}
    {% endfor %}
    {% if multi_label %}INNER JOIN {{ ref('label_sets') }} AS truth ON sliced.reference = truth.code{% endif %}
    WHERE NOT sliced.is_excluded{% if multi_label %} AND NOT list_contains(truth.undecided, {{ first }}.code){% endif %}
),

weighted AS (
    SELECT
        * EXCLUDE (cut, code, weights),
        slot_of(cell_of(cut, unnest({{ positions | list }})), code) AS cell,
        unnest(weights) AS w
    FROM placed
)

SELECT
    *,
    TRUE AS is_stated
FROM weighted
WHERE w > 0
