-- A model that may lead, and beats the leader on the items that they share. Possible only where models
-- cover different batches, or exclude different missing items.
-- Grain: split.
SELECT
    own.split,
    arg_max(own.model, (verdicts.direction * verdicts.difference, -own.position)) AS challenger
FROM {{ ref('own_figures') }} AS own
INNER JOIN {{ source('leaders') }} AS leaders ON own.split = leaders.split AND own.name = leaders.ranked_by
INNER JOIN {{ source('planned_comparisons') }} AS planned
    ON own.model = planned.model_version AND planned.is_for_ranking
INNER JOIN {{ source('verdicts') }} AS verdicts
    ON
        planned.pair = verdicts.pair AND own.split = verdicts.split AND own.weighting = verdicts.weighting
        AND own.metric = verdicts.metric AND own.class = verdicts.class
WHERE
    own.may_lead AND own.weighting = {{ weighting | literal }}
    AND round(verdicts.direction * verdicts.difference, 11) > 0
GROUP BY own.split
