-- The items of each model's batches, joined to its answers and given their outcomes.
-- Grain: pair, item_id, trial.
{{ config(materialized='view' if is_read_once else 'table') }}
{% from 'templates/judging.sql' import judged %}
{% set coded = ref('label_sets') if multi_label else source('labels') %}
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
        {% if has_trials %}
            answers.trial,
            coalesce(answers.share, 1) AS share,
        {% endif %}
        {% for weighting in weightings %}
            {% set i = loop.index0 %}
            items.weight_{{ i }}{% if has_trials %} * coalesce(answers.share, 1){% endif %} AS weight_{{ i }},
            {% if weighting.by %}items.group_{{ i }},{% endif %}
        {% endfor %}
        {% for i in range(n_slices) %}items.slice_{{ i }}, {% endfor %}
        answers.raw_prediction,
        {% if has_numbers %}
            answers.score,
            answers.confidence,
        {% endif %}
        {% if has_ranks %}
            if(pairs.is_ranked, place_of(truth, answers.predicted, answers.ranking), NULL) AS place,
        {% endif %}
        coalesce(answers.answer, missing_code())::{{ code_type }} AS answer,
        coalesce(answers.predicted, missing_code())::{{ code_type }} AS predicted
    FROM {{ ref('items') }}
    INNER JOIN {{ source('covered') }} ON items.batch = covered.batch
    LEFT JOIN {{ ref('answers') }} ON covered.pair = answers.pair AND items.item_id = answers.item_id
    {% if has_ranks %}
        INNER JOIN {{ source('pairs') }} ON covered.pair = pairs.pair
        LEFT JOIN {{ source('labels') }} AS truth ON items.reference = truth.code
    {% endif %}
    WHERE items.is_scored
)

SELECT * EXCLUDE (cost{% if not has_costs %}, multiplier, price{% endif %}) FROM (
    {{ judged('answered', [''], coded, source('cost_pairs'), left_out, has_costs, multi_label) }}
)
