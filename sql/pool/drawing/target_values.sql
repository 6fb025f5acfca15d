-- How much each case would move the target, which is a ratio, from the value that the beliefs expect of it.
-- `open_mean` and `open_square` are the moments of that where any label is as likely as any other.
-- Grain: pair, split, answers, reference.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import linear_form, x_of, y_of %}
WITH believed AS (
    SELECT
        pair,
        split,
        answers,
        reference,
        fsum(weight * chance) AS weight
    FROM {{ ref('believed_cases') }}
    GROUP BY ALL
),

-- A little of every case keeps each divisor from 0.
cases AS (
    SELECT
        present.pair,
        present.split,
        terms.*,
        coalesce(believed.weight, 0) + 1e-6 AS weight
    FROM (SELECT DISTINCT
        pair,
        split,
        answers
    FROM believed) AS present
    INNER JOIN {{ ref('target_terms') }} AS terms USING (answers)
    LEFT JOIN believed USING (pair, split, answers, reference)
),

expected AS (
    SELECT
        pair,
        split,
        {{ linear_form(is_paired) }}
    FROM (
        SELECT
            {% for term in ['x_a', 'y_a', 'x_b', 'y_b'] %}
                fsum(weight * {{ term }}) AS total_{{ term }},
            {% endfor %}
            pair,
            split
        FROM cases
        GROUP BY pair, split
    ) AS totals
),

moved AS (
    SELECT
        pair,
        split,
        answers,
        reference,
        is_cost,
        coalesce({{ y_of('1') }} - expected.value * {{ x_of() }}, 0) AS move
    FROM cases
    INNER JOIN expected USING (pair, split)
)

SELECT
    *,
    avg(move) OVER alike AS open_mean,
    avg(move * move) OVER alike AS open_square
FROM moved
WINDOW alike AS (PARTITION BY pair, split, answers)
