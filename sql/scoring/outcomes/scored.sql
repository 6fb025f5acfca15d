-- Every labelled item of a model's batches, with its one outcome and what that costs.
-- Grain: pair, item_id, trial.
{{ config(materialized='table') }}
{% from 'templates/judging.sql' import judged %}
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
)

SELECT * FROM (
    {{ judged('answered', [''], source('labels'), source('cost_pairs'), left_out, has_costs) }}
)
