-- What each model answered, and how much say that earns it in the vote on the references.
-- An abstention is a vote for (unanswerable). An unanswerable item gets no vote, since many models
-- never abstain.

-- Grain: model, item_id, trial.
CREATE OR REPLACE TEMP VIEW model_answers AS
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
{% endif %};

-- Grain: model, reference, label.
CREATE OR REPLACE TEMP TABLE model_confusions AS
SELECT
    model,
    reference,
    label,
    fsum(share) AS n
FROM model_answers
GROUP BY model, reference, label;

-- A model's say is its odds of being right over those of chance, less 1. Skill is balanced accuracy,
-- so that a constant answer earns none. Two items' worth of chance keeps the odds finite.
-- `seat` numbers the models by their answers, so that no result depends on an object's name.
-- Grain: model.
CREATE OR REPLACE TEMP TABLE model_skills AS
WITH recalls AS (
    SELECT
        model,
        fsum(n) AS support,
        fsum(if(label = reference, n, 0)) / support AS recall,
        sum(md5_number_lower(concat_ws(' ', reference, label, round(n, 6)))) AS pattern
    FROM model_confusions
    GROUP BY model, reference
)

SELECT
    model,
    greatest(count(*), 2) AS k,
    round((fsum(support) * fsum(recall) / count(*) + 2 / k) / (fsum(support) + 2), 12) AS skill,
    round(greatest((k - 1) * skill / (1 - skill) - 1, 0), 9) AS say,
    skill >= 0.8 AS is_strong,
    row_number() OVER (ORDER BY sum(pattern), model) AS seat
FROM recalls
GROUP BY model;
