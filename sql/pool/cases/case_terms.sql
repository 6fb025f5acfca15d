-- What a case brings to the divisor (x) and the sum (y) of each mean over items: for the baseline (_a),
-- and for the candidate or the only model (_b). A cost's y is still to be multiplied by the item's multiplier.
-- Grain: answers, reference, formula.
{{ config(materialized='table') }}
WITH by_mark AS (
    SELECT
        mark,
        formula,
        {% for side, s in [(-1, '_a'), (1, '_b')] %}
            sum(if(side = {{ side }}, x, 0)) AS x{{ s }},
            sum(if(side = {{ side }}, y, 0)) AS y{{ s }},
        {% endfor %}
        bool_or(is_cost) AS is_cost
    FROM {{ ref('mark_values') }}
    GROUP BY mark, formula
),

formulas AS (
    SELECT DISTINCT
        formula,
        is_cost
    FROM by_mark
    SEMI JOIN {{ source('wanted_formulas') }} USING (formula)
)

SELECT
    cases.answers,
    cases.reference,
    formulas.formula,
    formulas.is_cost,
    coalesce(COLUMNS('^[xy]_[ab]$'), 0)
FROM {{ ref('sample') }} AS cases
INNER JOIN {{ ref('kinds') }} ON cases.kind_code = kinds.kind_code AND kinds.side = 1
CROSS JOIN formulas
LEFT JOIN by_mark ON kinds.mark = by_mark.mark AND formulas.formula = by_mark.formula
