-- Each MFT item and each variant, judged for each model that was run on its case. `failure` is NULL
-- for a pass. A variant is held against the same trial of its original.
-- Grain: pair, item_id, trial.
{{ config(materialized='table') }}
WITH case_items AS (
    SELECT DISTINCT
        test_case,
        unnest([item_id, original_id]) AS item_id
    FROM {{ ref('case_members') }}
),

scales AS (
    SELECT
        pair,
        {{ is_binary | literal }} AND min(score) >= 0 AND max(score) <= 1 AS scores_are_probabilities
    FROM {{ ref('answers') }}
    GROUP BY pair
),

replies AS (
    SELECT
        answers.pair,
        answers.item_id,
        answers.trial,
        {
            'predicted': answers.predicted,
            'answer': answers.answer,
            'confidence': answers.confidence,
            'probabilities': stored.probabilities,
            'positive_probability': if(scales.scores_are_probabilities, answers.score, NULL)
        } AS reply
    FROM {{ ref('answers') }}
    INNER JOIN scales ON answers.pair = scales.pair
    INNER JOIN {{ ref('prediction_rows') }} AS stored
        ON
            answers.pair::VARCHAR = stored.owner
            AND answers.item_id = stored.item_id
            AND answers.trial IS NOT DISTINCT FROM stored.trial
    WHERE answers.item_id IN (SELECT case_items.item_id FROM case_items)
),

case_trials AS (
    SELECT DISTINCT
        replies.pair,
        case_items.test_case,
        replies.trial
    FROM case_items
    INNER JOIN replies ON case_items.item_id = replies.item_id
),

run AS (
    SELECT DISTINCT
        answered_batches.pair,
        case_members.test_case
    FROM {{ ref('case_members') }}
    INNER JOIN {{ source('answered_batches') }} ON case_members.batch = answered_batches.batch
),

compared AS (
    SELECT
        run.pair,
        members.*,
        case_trials.trial,
        coalesce(own.reply.predicted, missing_code()) AS predicted,
        if(members.test_type = 'MFT', NULL, coalesce(original.reply.predicted, missing_code())) AS original_predicted,
        {% if multi_label %}
            own.reply.probabilities AS chances,
            original.reply.probabilities AS original_chances,
            chances[labels.column_key] AS probability,
            original_chances[labels.column_key] AS original_probability
        {% else %}
            probability_of(own.reply, labels.code, labels.column_key, labels.is_positive) AS probability,
            probability_of(original.reply, labels.code, labels.column_key, labels.is_positive) AS original_probability
        {% endif %}
    FROM run
    INNER JOIN {{ ref('case_members') }} AS members ON run.test_case = members.test_case
    LEFT JOIN case_trials ON run.pair = case_trials.pair AND run.test_case = case_trials.test_case
    LEFT JOIN replies AS own
        ON run.pair = own.pair AND members.item_id = own.item_id AND case_trials.trial IS NOT DISTINCT FROM own.trial
    LEFT JOIN replies AS original
        ON
            run.pair = original.pair
            AND members.original_id = original.item_id
            AND case_trials.trial IS NOT DISTINCT FROM original.trial
    LEFT JOIN {{ source('labels') }}
        ON
            CASE members.test_type WHEN 'DIR' THEN members.watched WHEN 'INV' THEN original.reply.answer END
            = labels.code
),

-- Without probabilities, the label that was given has 1 and every other 0.
moved AS (
    SELECT
        compared.*,
        {% if multi_label %}
            is_label(predicted) AND without(own.labels, undecided_labels) = reference_labels AS is_expected,
            list_contains(own.labels, watched)::INTEGER AS says_watched,
            list_contains(original.labels, watched)::INTEGER AS said_watched,
            -- A set has moved as far as the label that moved most, of those that came or went.
            round(if(test_type = 'DIR', probability - original_probability, list_max(list_transform(
                list_select(names.column_keys, list_transform(
                    missed_by(own, original) || added_by(own, original), lambda code: code + 1
                )),
                lambda name: abs(chances[name] - original_chances[name])
            ))), 9) AS movement,
        {% else %}
            predicted = reference AS is_expected,
            (predicted = watched)::INTEGER AS says_watched,
            (original_predicted = watched)::INTEGER AS said_watched,
            round(probability - original_probability, 9) AS movement,
        {% endif %}
        says_watched - said_watched AS label_movement,
        coalesce(original_probability, said_watched) AS origin
    FROM compared
    {% if multi_label %}
        LEFT JOIN {{ ref('label_sets') }} AS own ON compared.predicted = own.code
        LEFT JOIN {{ ref('label_sets') }} AS original ON compared.original_predicted = original.code
        CROSS JOIN (
            SELECT list(labels.column_key ORDER BY labels.code) AS column_keys FROM {{ source('labels') }}
        ) AS names
    {% endif %}
)

SELECT
    *,
    CASE
        WHEN missing_code() IN (predicted, original_predicted) THEN 'missing'
        WHEN invalid_code() IN (predicted, original_predicted) THEN 'invalid'
        WHEN test_type = 'MFT' AND NOT if(is_label(reference), is_expected, predicted = abstained_code())
            THEN 'wrong_label'
        WHEN test_type = 'INV' AND predicted != original_predicted AND coalesce(abs(movement), 1) > tolerance
            THEN 'changed'
        WHEN test_type = 'DIR' AND -direction * coalesce(movement, label_movement) > tolerance THEN 'wrong_direction'
    END AS failure,
    test_type != 'DIR' OR round(if(direction = 1, origin, 1 - origin), 9) > tolerance AS has_room
FROM moved
