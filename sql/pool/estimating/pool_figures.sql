-- Each figure that the labels define, as a ratio of two expanded totals.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import linear_form %}
WITH cases AS (
    SELECT
        cell,
        answers,
        reference,
        fsum(labelled_expansion) AS weight,
        fsum(labelled_expansion * multiplier) AS multiplied
    FROM {{ ref('cell_rows') }}
    GROUP BY cell, answers, reference
),

totals AS (
    SELECT
        cell,
        formula,
        class,
        {% for s in ['_a', '_b'] %}
            fsum(weight * x{{ s }}) AS total_x{{ s }},
            fsum(if(is_cost, multiplied, weight) * y{{ s }}) AS total_y{{ s }},
        {% endfor %}
        bool_or(is_cost) AS is_cost
    FROM cases
    INNER JOIN {{ ref('sampled_terms') }} USING (answers, reference)
    GROUP BY cell, formula, class
),

formed AS (
    SELECT
        cell,
        formula,
        class,
        is_cost,
        {{ linear_form(is_paired) }}
    FROM totals
)

SELECT
    *,
    (row_number() OVER ())::INTEGER AS figure
FROM formed
WHERE value IS NOT NULL
