-- Every labelled item of a model's batches, with its one outcome and what that costs.
-- `price` is the cost before the item's multiplier.
-- Grain: pair, item_id, trial.
{{ config(materialized='table') }}
{% set share = 'coalesce(answers.share, 1)' if has_trials else '1::DOUBLE' %}
WITH answered AS (
    SELECT
        covered.pair,
        items.line AS reference_line,
        items.batch,
        items.split,
        items.item_id,
        items.unit,
        items.reference,
        items.multiplier,
        {{ 'answers.trial' if has_trials else 'NULL::VARCHAR' }} AS trial,
        {{ share }} AS share,
        {% for weighting in weightings %}
            {% set i = loop.index0 %}
            items.weight_{{ i }} * {{ share }} AS weight_{{ i }},
            {% if weighting.by %}items.group_{{ i }},{% endif %}
        {% endfor %}
        {% for i in range(n_slices) %}items.slice_{{ i }}, {% endfor %}
        answers.raw_prediction,
        {{ 'answers.score' if has_numbers else 'NULL::DOUBLE' }} AS score,
        {{ 'answers.confidence' if has_numbers else 'NULL::DOUBLE' }} AS confidence,
        coalesce(answers.answer, missing_code())::SMALLINT AS answer,
        coalesce(answers.predicted, missing_code())::SMALLINT AS predicted
    FROM {{ ref('items') }}
    INNER JOIN {{ source('covered') }} ON items.batch = covered.batch
    LEFT JOIN {{ ref('answers') }} ON covered.pair = answers.pair AND items.item_id = answers.item_id
    WHERE items.is_scored
),

judged AS (
    SELECT
        answered.*,
        truth.worst_cost,
        CASE
            WHEN answered.predicted = missing_code() THEN 'missing'::OUTCOME
            WHEN answered.predicted = invalid_code() THEN 'invalid'::OUTCOME
            WHEN NOT is_label(answered.reference) AND is_label(answered.predicted) THEN 'confident_guess'::OUTCOME
            WHEN NOT is_label(answered.reference) THEN 'correct_abstention'::OUTCOME
            WHEN answered.predicted = abstained_code() THEN 'abstained'::OUTCOME
            WHEN answered.predicted = answered.reference THEN 'correct'::OUTCOME
            WHEN guess.bucket = truth.bucket THEN 'within_bucket'::OUTCOME
            ELSE 'cross_bucket'::OUTCOME
        END AS outcome,
        answered.predicted = missing_code() AND getvariable('exclude_missing')
        {% for pair, outcomes in left_out %}
            OR (answered.pair = {{ pair }} AND outcome::VARCHAR IN ({{ outcomes | map('literal') | join(', ') }}))
        {% endfor %}
            AS is_excluded
    FROM answered
    LEFT JOIN {{ source('labels') }} AS truth ON answered.reference = truth.code
    LEFT JOIN {{ source('labels') }} AS guess ON answered.predicted = guess.code
)

SELECT
    judged.* EXCLUDE (worst_cost),
    CASE
        WHEN judged.is_excluded OR NOT getvariable('has_costs') THEN NULL
        WHEN cost_pairs.cost IS NOT NULL THEN cost_pairs.cost
        WHEN is_right(judged.outcome) THEN 0
        WHEN NOT is_label(judged.reference) THEN getvariable('confident_guess_cost')
        WHEN judged.outcome = 'cross_bucket'::OUTCOME THEN getvariable('cross_bucket_cost')
        WHEN judged.outcome = 'within_bucket'::OUTCOME THEN getvariable('within_bucket_cost')
        WHEN judged.outcome = 'abstained'::OUTCOME THEN getvariable('abstained_cost')
        ELSE judged.worst_cost
    END AS price,
    judged.multiplier * price AS cost
FROM judged
LEFT JOIN {{ source('cost_pairs') }} ON judged.reference = cost_pairs.reference AND judged.predicted = cost_pairs.predicted
