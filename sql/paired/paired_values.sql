-- Both models' figures on the items that they share. `own_n` is the size that MCC or kappa rests on.
-- Grain: cell, formula, class; where either model has the figure.
WITH own AS (
    SELECT
        cell,
        formula,
        class,
        if(formula = 'f1', f1_of_jaccard(mean), mean) AS value
    FROM {{ ref('means') }}
    UNION ALL BY NAME
    SELECT DISTINCT
        cell,
        formula,
        -1 AS class,
        average AS value,
        remark
    FROM {{ ref('label_terms') }}
    {% if not multi_label %}
        UNION ALL BY NAME
        SELECT
            cell,
            formula,
            -1 AS class,
            value,
            n
        FROM {{ ref('agreement_sizes') }}
    {% endif %}
)

SELECT
    abs(cell) AS cell,
    formula,
    class,
    max(if(cell < 0, value, NULL)) AS baseline,
    max(if(cell > 0, value, NULL)) AS candidate,
    candidate - baseline AS difference,
    {{ 'NULL' if multi_label else 'min(n)' }} AS own_n,
    min(remark) AS remark
FROM own
GROUP BY abs(cell), formula, class
