-- The models' vote on each item that at least `limit` of them answered. An abstention is a vote for
-- (unanswerable). An unanswerable item gets no vote, since many models never abstain.
-- Grain: item_id, label.
CREATE OR REPLACE TEMP TABLE model_votes AS
WITH given AS NOT MATERIALIZED (
    {% if stored %}
        SELECT
            object AS model,
            item_id,
            reference,
            if(predicted = '(abstained)', '(unanswerable)', predicted) AS label,
            share
        FROM {{ stored }}
        WHERE outcome NOT IN ('missing', 'invalid') AND reference != '(unanswerable)'
    {% else %}
        SELECT
            '' AS model,
            '' AS item_id,
            '' AS reference,
            '' AS label,
            1::DOUBLE AS share
        WHERE FALSE
    {% endif %}
),

recalls AS (
    SELECT
        model,
        fsum(share) AS n,
        fsum(if(label = reference, share, 0)) / fsum(share) AS recall
    FROM given
    GROUP BY model, reference
),

-- A model's say is its odds of being right over those of chance, less 1. Skill is balanced accuracy,
-- so that a constant answer earns none. Two items' worth of chance keeps the odds finite.
skills AS (
    SELECT
        model,
        greatest(count(*), 2) AS k,
        round((fsum(n) * fsum(recall) / count(*) + 2 / k) / (fsum(n) + 2), 12) AS skill,
        round(greatest((k - 1) * skill / (1 - skill) - 1, 0), 9) AS say
    FROM recalls
    GROUP BY model
),

by_item AS (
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
    FROM given
    INNER JOIN skills USING (model)
    GROUP BY item_id
)

SELECT
    item_id,
    label,
    n_models,
    share_right,
    fsum(share * say) / all_say AS support,
    count(DISTINCT model) FILTER (say > 0) AS n_supporters,
    if(
        skill_variance > 1e-12 AND share_right > 1e-9 AND share_right < 1 - 1e-9,
        round(clamp(covariance / sqrt(skill_variance * share_right * (1 - share_right)), -1, 1), 9),
        NULL
    ) AS discrimination
FROM given
INNER JOIN skills USING (model)
INNER JOIN by_item USING (item_id)
WHERE n_models >= {{ limit }} AND n_voters > 1
GROUP BY item_id, label, n_models, share_right, all_say, skill_variance, covariance
