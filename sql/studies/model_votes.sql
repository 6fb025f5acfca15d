-- The models' vote on each item that at least `limit` of them answered, and the doubts that it raises.
-- `name` is `model` for their real answers, and `chance` for those of chance_answers.sql.

-- Grain: item_id, label.
CREATE OR REPLACE TEMP TABLE {{ name }}_votes AS
WITH by_item AS (
    SELECT
        item_id,
        count(DISTINCT model) AS n_models,
        count(DISTINCT model) FILTER (say > 0) AS n_voters,
        fsum(share) AS n,
        fsum(share * say) AS all_say,
        fsum(share * skill) / n AS mean_skill,
        fsum(share * skill ** 2) / n - mean_skill ** 2 AS skill_variance,
        fsum(if(label = reference, share, 0)) / n AS share_right,
        fsum(if(label = reference, share * skill, 0)) / n - share_right * mean_skill AS covariance
    FROM {{ name }}_answers
    INNER JOIN model_skills USING (model)
    GROUP BY item_id
)

SELECT
    item_id,
    label,
    n_models,
    share_right,
    bool_or(label = reference) AS is_reference,
    fsum(share * say) / all_say AS support,
    count(DISTINCT model) FILTER (say > 0) AS n_supporters,
    min(seat) FILTER (is_strong) < max(seat) FILTER (is_strong) AS has_two_strong,
    if(
        skill_variance > 1e-12 AND share_right > 1e-9 AND share_right < 1 - 1e-9,
        round(clamp(covariance / sqrt(skill_variance * share_right * (1 - share_right)), -1, 1), 9),
        NULL
    ) AS discrimination
FROM {{ name }}_answers
INNER JOIN model_skills USING (model)
INNER JOIN by_item USING (item_id)
WHERE n_models >= {{ limit }} AND n_voters > 1
GROUP BY item_id, label, n_models, share_right, all_say, skill_variance, covariance;

-- `margin` is how far the best other label leads the reference.
-- Grain: item_id, for the items in doubt.
CREATE OR REPLACE TEMP TABLE {{ name }}_doubts AS
WITH tallied AS (
    SELECT
        item_id,
        n_models,
        share_right,
        discrimination,
        round(max(if(is_reference, 0, support)) - max(if(is_reference, support, 0)), 9) AS margin,
        bool_or(coalesce(has_two_strong, FALSE))
        FILTER (NOT is_reference AND support > 0.5 + 1e-9 AND n_supporters > 1) AS are_strong
    FROM {{ name }}_votes
    WHERE share_right < 1
    GROUP BY item_id, n_models, share_right, discrimination
)

SELECT
    item_id,
    margin,
    concat_ws(
        '; ',
        CASE are_strong
            WHEN TRUE THEN 'strong models agree on another label'
            WHEN FALSE THEN 'models agree on another label'
        END,
        if(share_right < 1e-9, 'every model is wrong', NULL),
        -- The correlation's t test, at 2.5%.
        if(
            n_models >= 5 AND discrimination < -t(n_models - 2) / sqrt(n_models - 2 + t(n_models - 2) ** 2),
            'negative discrimination',
            NULL
        )
    ) AS reason
FROM tallied
WHERE reason != '';
