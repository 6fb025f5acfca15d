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

candidates AS MATERIALIZED (
    SELECT
        duels.card,
        duels.baseline_version,
        outcomes.reference_version,
        outcomes.item_id,
        outcomes.reference,
        outcomes.predicted,
        outcomes.outcome,
        outcomes.cost
    FROM duels
    INNER JOIN {{ source('outcomes') }} USING (model_version, reference_version, split)
),

paired AS (
    SELECT
        new.card,
        new.item_id,
        new.reference,
        old.predicted AS before,
        new.predicted AS after,
        new.cost - old.cost AS cost_change,
        old.outcome IN ('correct', 'correct_abstention') AS was_right,
        new.outcome IN ('correct', 'correct_abstention') AS is_right
    FROM candidates AS new
    INNER JOIN {{ source('outcomes') }} AS old
        ON
            new.baseline_version = old.model_version AND new.reference_version = old.reference_version
            AND new.item_id = old.item_id
    WHERE 'missing' NOT IN (old.outcome, new.outcome) OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong'
)

SELECT
    card,
    count(*) FILTER (is_right AND NOT was_right) AS n_fixed,
    count(*) FILTER (was_right AND NOT is_right) AS n_broke,
    {% for name, side in [('fixed', 'is_right AND NOT was_right'), ('broke', 'was_right AND NOT is_right')] %}
        min_by(
            struct_pack(item_id, reference, before, after, cost_change),
            (-abs(coalesce(cost_change, 0)), item_id),
            {{ most }}
        ) FILTER ({{ side }}) AS {{ name }},
    {% endfor %}
    count(*) AS n_items
FROM paired
GROUP BY card
