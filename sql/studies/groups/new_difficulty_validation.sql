-- Whether the harder of two groups scores lower, with an interval and a verdict.
-- Grain: grouped_by, easier_group, harder_group.
WITH by_model AS (
    SELECT
        easier.grouped_by,
        easier.name AS easier_group,
        harder.name AS harder_group,
        count(*) AS n_models,
        count(*) FILTER (harder.accuracy < easier.accuracy) AS n_models_lower
    FROM {{ ref('model_hits') }} AS easier
    INNER JOIN {{ ref('model_hits') }} AS harder USING (grouped_by, model)
    GROUP BY easier.grouped_by, easier.name, harder.name
),

bounded AS (
    SELECT
        *,
        harder_accuracy - easier_accuracy AS difference,
        if(degrees > 0, sqrt(variance), NULL) AS std_error,
        clamp(difference - quantile * sqrt(variance + guard), -1, 1) AS ci_low,
        clamp(difference + quantile * sqrt(variance + guard), -1, 1) AS ci_high,
        CASE WHEN ci_high < 0 THEN 'confirmed' WHEN ci_low > 0 THEN 'reversed' ELSE 'unclear' END AS verdict
    FROM {{ ref('group_contrasts') }}
    LEFT JOIN by_model USING (grouped_by, easier_group, harder_group)
    LEFT JOIN {{ source('contrast_quantiles') }} USING (degrees, n_comparisons)
)

SELECT
    * EXCLUDE (guard, degrees, variance, quantile),
    CASE
        WHEN degrees = 0 THEN format('`{}` or `{}` has one unit: too few to compare.', harder_group, easier_group)
        WHEN verdict = 'unclear'
            THEN format('These items do not show that `{}` is harder than `{}`.', harder_group, easier_group)
        ELSE format(
            '`{}` is {} than `{}`, by {:.1f} points{}.',
            harder_group,
            if(verdict = 'confirmed', 'harder', 'easier'),
            easier_group,
            100 * abs(difference),
            CASE
                WHEN NOT is_declared THEN ' (no order was declared)'
                WHEN verdict = 'reversed' THEN ', against the rubric'
                ELSE ', as the rubric says'
            END
        )
    END AS summary
FROM bounded
