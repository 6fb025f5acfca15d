-- What each model fixed and broke against its baseline: how many, and the first few by change in cost.
-- Only where `outcomes` holds the baseline's revision, and each item has one answer on both sides.
-- Grain: card.
WITH duels AS (
    SELECT DISTINCT
        panels.card,
        panels.model_version,
        panels.reference_version,
        panels.split,
        comparisons.baseline_version
    FROM {{ source('comparisons') }}
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
    INNER JOIN {{ ref('report_cards') }} AS baselines
        ON
            comparisons.baseline_version = baselines.model_version
            AND comparisons.baseline_revision = baselines.revision
            AND panels.reference_version = baselines.reference_version AND panels.split = baselines.split
    WHERE coalesce(panels.n_trials, 0) + coalesce(baselines.n_trials, 0) = 0
),

-- An item changed if one side got it wrong and the other right. So only mistakes need be held in memory.
mistakes AS MATERIALIZED (
    SELECT
        sides.card,
        own.model_version = sides.baseline_version AS is_fixed,
        if(is_fixed, sides.model_version, sides.baseline_version) AS other_version,
        own.reference_version,
        own.item_id,
        own.predicted,
        own.cost
    FROM (
        SELECT
            *,
            unnest([model_version, baseline_version]) AS side
        FROM duels
    ) AS sides
    INNER JOIN {{ source('internal.outcomes') }} AS own
        ON
            sides.side = own.model_version AND sides.reference_version = own.reference_version
            AND sides.split = own.split
    WHERE
        own.outcome NOT IN ('correct', 'correct_abstention')
        AND (own.outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong')
),

changed AS (
    SELECT
        mistakes.card,
        mistakes.is_fixed,
        other.item_id,
        other.reference,
        if(mistakes.is_fixed, mistakes.predicted, other.predicted) AS before,
        if(mistakes.is_fixed, other.predicted, mistakes.predicted) AS after,
        if(mistakes.is_fixed, other.cost - mistakes.cost, mistakes.cost - other.cost) AS cost_change
    FROM {{ source('internal.outcomes') }} AS other
    INNER JOIN mistakes
        ON
            other.model_version = mistakes.other_version AND other.reference_version = mistakes.reference_version
            AND other.item_id = mistakes.item_id
    WHERE other.outcome IN ('correct', 'correct_abstention')
)

SELECT
    card,
    {% for name, side in [('fixed', 'is_fixed'), ('broke', 'NOT is_fixed')] %}
        min_by(
            struct_pack(item_id, reference, before, after, cost_change),
            (-abs(coalesce(cost_change, 0)), item_id),
            {{ most }}
        ) FILTER ({{ side }}) AS {{ name }},
    {% endfor %}
    count(*) FILTER (is_fixed) AS n_fixed,
    count(*) FILTER (NOT is_fixed) AS n_broke
FROM duels
LEFT JOIN changed USING (card)
GROUP BY card
