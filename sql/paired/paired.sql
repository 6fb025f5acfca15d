-- The items that two models share, with what each made of them: `_a` the baseline, `_b` the candidate.
-- An item that is excluded for either model is excluded for both. `pair` numbers the comparison.
-- Grain: pair, item_id, and each trial of one model with each of the other.
{{ config(materialized='table') }}
{% from 'templates/judging.sql' import judged %}
{% set coded = ref('label_sets') if multi_label else source('labels') %}
{% set share = 'coalesce(a.share, 1) * coalesce(b.share, 1)' if has_trials else '1::DOUBLE' %}
{% macro of(side) -%}
    FROM {{ ref('answers') }} WHERE pair IN (SELECT {{ side }} FROM {{ source('compared_pairs') }})
{%- endmacro %}
{% set ranked_pairs %}SELECT pair FROM {{ source('pairs') }} WHERE is_ranked{% endset %}
WITH shared AS (
    SELECT
        compared_pairs.*,
        a.batch
    FROM {{ source('compared_pairs') }}
    INNER JOIN {{ source('covered') }} AS a ON compared_pairs.baseline = a.pair
    INNER JOIN {{ source('covered') }} AS b ON compared_pairs.candidate = b.pair AND a.batch = b.batch
),

answered AS (
    SELECT
        {% for s, side in [('a', 'baseline'), ('b', 'candidate')] %}
            shared.{{ side }} AS pair_{{ s }},
            coalesce({{ s }}.predicted, missing_code())::{{ code_type }} AS predicted_{{ s }},
            {% if has_ranks %}
                if(pair_{{ s }} IN ({{ ranked_pairs }}), place_of(truth, {{ s }}.predicted, {{ s }}.ranking), NULL)
                    AS place_{{ s }},
            {% endif %}
            {% if has_label_scores %}{{ s }}.trial AS trial_{{ s }},{% endif %}
            {% if has_numbers %}
                coalesce({{ s }}.answer, missing_code())::{{ code_type }} AS answer_{{ s }},
                {{ s }}.score AS score_{{ s }},
                {{ s }}.confidence AS confidence_{{ s }},
            {% endif %}
        {% endfor %}
        {% for weighting in weightings %}
            items.weight_{{ loop.index0 }} * {{ share }} AS weight_{{ loop.index0 }},
            {% if weighting.by %}items.group_{{ loop.index0 }},{% endif %}
        {% endfor %}
        {% for i in range(n_slices) %}items.slice_{{ i }}, {% endfor %}
        {{ share }} AS share,
        shared.pair,
        items.split,
        items.item_id,
        items.unit,
        items.reference,
        items.multiplier
    FROM {{ ref('items') }}
    INNER JOIN shared ON items.batch = shared.batch AND coalesce(shared.split, items.split) = items.split
    LEFT JOIN ({{ of('baseline') }}) AS a ON shared.baseline = a.pair AND items.item_id = a.item_id
    LEFT JOIN ({{ of('candidate') }}) AS b ON shared.candidate = b.pair AND items.item_id = b.item_id
    {% if has_ranks %}LEFT JOIN {{ source('labels') }} AS truth ON items.reference = truth.code{% endif %}
    WHERE items.is_scored
)

SELECT
    * EXCLUDE (pair_a, pair_b, is_excluded_a, is_excluded_b),
    is_excluded_a OR is_excluded_b AS is_excluded
FROM (
    {{ judged('answered', ['_a', '_b'], coded, source('cost_pairs'), left_out, has_costs, multi_label) }}
)
