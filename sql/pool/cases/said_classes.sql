-- The classes that each combination of answers names, and which of the models named them.
-- Grain: answers, class.
{{ config(materialized='table') }}
WITH sided AS (
    SELECT DISTINCT
        answers,
        is_excluded,
        unnest([{% for side, _ in sides %}{{ side }}, {% endfor %}]) AS side,
        unnest([{% for _, s in sides %}predicted{{ s }}, {% endfor %}]) AS code
    FROM {{ ref('judged_cases') }}
)

SELECT
    sided.answers,
    members.class,
    NOT bool_or(sided.is_excluded) AS is_kept,
    bool_or(sided.side = -1) AS is_said_a,
    bool_or(sided.side = 1) AS is_said_b
FROM sided
INNER JOIN {{ source('members') }} ON sided.code = members.code
GROUP BY sided.answers, members.class
