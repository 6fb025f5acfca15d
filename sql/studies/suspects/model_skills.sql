-- How much each model's vote on the references weighs.
-- That is its odds of being right over those of chance, less 1. Skill is balanced accuracy,
-- so that a constant answer earns none. Two items' worth of chance keeps the odds finite.
-- `model_number` numbers the models by their answers, so that no result depends on an object's name.
-- Grain: model.
{{ config(materialized='table') }}
WITH recalls AS (
    SELECT
        model,
        fsum(n) AS support,
        fsum(if(label = reference, n, 0)) / support AS recall,
        sum(md5_number_lower(concat_ws(' ', reference, label, round(n, 6)))) AS pattern
    FROM {{ ref('model_confusions') }}
    GROUP BY model, reference
)

SELECT
    model,
    greatest(count(*), 2) AS k,
    round((fsum(support) * fsum(recall) / count(*) + 2 / k) / (fsum(support) + 2), 12) AS skill,
    round(greatest((k - 1) * skill / (1 - skill) - 1, 0), 9) AS vote_weight,
    skill >= 0.8 AS is_strong,
    row_number() OVER (ORDER BY sum(pattern), model) AS model_number
FROM recalls
GROUP BY model
