-- The items that two models share, with what each made of them: `_a` the baseline, `_b` the candidate.
-- An item that is excluded for either model is excluded for both. `pair` numbers the comparison.
-- Grain: pair, item_id, and each trial of one model with each of the other.
{{ config(materialized='table') }}
SELECT
    compared_pairs.pair,
    a.split,
    a.item_id,
    a.unit,
    a.reference,
    a.multiplier,
    a.share * b.share AS share,
    {% for weighting in weightings %}
        {% set i = loop.index0 %}
        a.weight_{{ i }} * b.share AS weight_{{ i }},
        {% if weighting.by %}a.group_{{ i }},{% endif %}
    {% endfor %}
    {% for i in range(n_slices) %}a.slice_{{ i }}, {% endfor %}
    {% for column in ['answer', 'predicted', 'outcome', 'price', 'cost', 'score', 'confidence'] %}
        a.{{ column }} AS {{ column }}_a,
        b.{{ column }} AS {{ column }}_b,
    {% endfor %}
    a.is_excluded OR b.is_excluded AS is_excluded
FROM {{ source('compared_pairs') }}
INNER JOIN {{ ref('scored') }} AS a ON compared_pairs.baseline = a.pair AND coalesce(compared_pairs.split, a.split) = a.split
INNER JOIN {{ ref('scored') }} AS b ON compared_pairs.candidate = b.pair AND a.item_id = b.item_id
