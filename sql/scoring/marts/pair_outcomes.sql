-- The scored items, with their codes spelled out and the way back to their reference rows.
-- Grain: pair, item_id, trial.
{% set named = ref('label_sets') if multi_label else source('code_names') %}
SELECT
    scored.pair,
    scored.split,
    scored.batch,
    scored.item_id,
    coalesce(scored.trial, '(all)') AS trial,
    scored.share,
    truth.name AS reference,
    guess.name AS predicted,
    scored.outcome::VARCHAR AS outcome,
    {% if multi_label %}
        if(is_right(scored.outcome), [], names_of(missed_by(guess, truth))) AS missed,
        if(is_right(scored.outcome), [], names_of(added_by(guess, truth))) AS added,
    {% endif %}
    scored.is_excluded,
    scored.cost,
    scored.unit,
    scored.weight_{{ headline_position }} AS weight,
    scored.raw_prediction,
    scored.score,
    scored.confidence,
    parts.object AS reference_object,
    scored.reference_line
FROM {{ ref('scored') }}
INNER JOIN {{ named }} AS truth ON scored.reference = truth.code
INNER JOIN {{ named }} AS guess ON scored.predicted = guess.code
INNER JOIN {{ source('reference_rows_parts') }} AS parts ON scored.batch = parts.name
