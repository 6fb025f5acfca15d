-- Each model's place. Models are ordered by their difference from the leader on the items that the
-- two share, which is the order of their own figures where all have the same items.
-- Grain: model_version, split, weighting, metric.
WITH compared AS (
    SELECT
        planned.model_version AS model,
        verdicts.*,
        verdicts.difference - bonferroni.factor * (verdicts.difference - verdicts.ci_low) AS wide_low,
        verdicts.difference + bonferroni.factor * (verdicts.ci_high - verdicts.difference) AS wide_high
    FROM {{ source('verdicts') }} AS verdicts
    INNER JOIN {{ source('planned_comparisons') }} AS planned ON verdicts.pair = planned.pair AND planned.is_for_ranking
    INNER JOIN {{ source('bonferroni_factors') }} AS bonferroni
        ON
            verdicts.split = bonferroni.split
            AND greatest(1, floor(verdicts.effective_units - 1 + 1e-9)) = bonferroni.degrees
),

placed AS (
    SELECT
        own.* EXCLUDE (value, n_items),
        leaders.leader,
        leaders.ranked_by,
        own.model = leaders.leader AS is_leader,
        if(is_leader, own.value, compared.candidate) AS value,
        if(is_leader, own.value, compared.baseline) AS leaders_value,
        if(is_leader, own.n_items, coalesce(compared.n_items, 0)) AS n_items,
        compared.wide_low,
        compared.wide_high
    FROM {{ ref('own_figures') }} AS own
    INNER JOIN {{ source('leaders') }} AS leaders ON own.split = leaders.split
    LEFT JOIN compared
        ON
            own.model = compared.model AND own.split = compared.split AND own.weighting = compared.weighting
            AND own.metric = compared.metric AND own.class = compared.class
)

SELECT
    model AS model_version,
    {{ reference | literal }} AS reference_version,
    {{ rubric_version | literal }} AS rubric_version,
    split,
    weighting,
    name AS metric,
    class,
    if(value IS NULL, NULL, rank() OVER (
        PARTITION BY split, weighting, name
        ORDER BY
            value IS NULL ASC, ranks_last ASC,
            round(direction * (value - coalesce(leaders_value, 0)), 11) DESC NULLS LAST
    )) AS rank,
    value,
    leader,
    ranked_by,
    is_leader,
    value - leaders_value AS difference,
    wide_low AS ci_low,
    wide_high AS ci_high,
    if(is_leader, FALSE, wide_low > 0 OR wide_high < 0) AS differs_from_leader,
    n_items,
    is_complete
FROM placed
