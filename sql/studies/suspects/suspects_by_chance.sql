-- How the models' doubts compare with those that chance alone would raise. They beat chance if there
-- are twice as many, and a Poisson likelihood ratio puts that beyond luck (6 is about 2.5 standard
-- errors). For strong models it is enough that some top part of the list does. Weak models are not
-- allowed that, since they also agree wrongly on the items that are hard for them all.
-- Grain: one row, or none where the models doubt nothing.
{{ config(materialized='table') }}
WITH doubts AS (
    SELECT
        margin,
        TRUE AS is_real
    FROM {{ ref('model_doubts') }}
    UNION ALL
    SELECT
        margin,
        FALSE AS is_real
    FROM {{ ref('chance_doubts') }}
),

tops AS (
    SELECT
        (SELECT max(n_voted) / count(*) FROM {{ ref('chance_items') }}) AS items_a_draw,
        sum(count_if(is_real)) OVER down AS seen,
        sum(count_if(NOT is_real)) OVER down AS drawn
    FROM doubts
    GROUP BY margin
    WINDOW down AS (ORDER BY margin DESC)
),

panel AS (
    SELECT
        count_if(is_strong) > 1 AS is_strong,
        max(skill, 2)[2] AS second_best
    FROM {{ ref('model_skills') }}
),

tested AS (
    SELECT
        *,
        drawn + seen = max(drawn + seen) OVER () AS is_whole,
        greatest(drawn, 0.5) * items_a_draw AS expected,
        -- The divisor allows for the luck of the draws.
        2 * (seen * ln(seen / expected) - seen + expected) / (1 + items_a_draw) AS deviance
    FROM tops
    WHERE seen > 0
)

SELECT
    round(max(drawn * items_a_draw), 6) AS n_by_chance,
    bool_or((is_whole OR is_strong) AND seen >= 2 * expected AND deviance >= 6) AS beats_chance,
    format(
        '{} put {:,} of {:,} labels in doubt. If every label were right, models this accurate '
        || 'would doubt {} by chance, and more if they share blind spots.{}',
        if(beats_chance, 'The models', 'The models'' list is little or no better than chance. They'),
        max(seen)::BIGINT,
        (SELECT max(n_voted) FROM {{ ref('chance_items') }}),
        if(n_by_chance < 1, 'less than one', format('about {:,}', round(n_by_chance)::BIGINT)),
        if(is_strong, '', format(
            ' They are too weak to overrule a label: the second best has a balanced accuracy of {}%.',
            floor(100 * second_best)::INTEGER
        ))
    ) AS note
FROM tested
CROSS JOIN panel
GROUP BY is_strong, second_best
