-- `mark_values`, with the means that vary alike from unit to unit under one `term`, so that only one
-- of them is summed by unit. Two do if they give each item that occurs the same values, or values
-- that add up to 1. A mean that is 0 throughout needs only the units of another with its divisor.
-- Strict accuracy is term 0.
-- Grain: mark, side, formula.
{{ config(materialized='table') }}
WITH every_side AS (
    SELECT * FROM {{ ref('mark_values') }}
    {% if is_paired %}
        UNION ALL BY NAME
        SELECT * FROM {{ ref('mark_changes') }}
    {% endif %}
),

signatures AS (
    SELECT
        position,
        is_cost,
        bool_or(is_unequal OR is_cost) AS stands_alone,
        sum(hash(hash('x', mark, side, x))) AS divisor,
        sum(if(side = 0, 0, hash(hash('y', mark, side, y)))) AS given,
        sum(if(side = 0, 0, hash(hash('y', mark, side, x - y)))) AS mirrored,
        max(abs(y)) = 0 AND NOT stands_alone AS is_constant
    FROM every_side
    GROUP BY position, is_cost
),

terms AS (
    SELECT
        position,
        is_constant,
        if(
            is_constant,
            min(position) OVER (PARTITION BY divisor),
            min(position) OVER (PARTITION BY divisor, is_cost, if(stands_alone, given, least(given, mirrored)))
        ) AS term
    FROM signatures
)

SELECT * FROM every_side
INNER JOIN terms USING (position)
