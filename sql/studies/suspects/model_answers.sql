-- What each model answered. An abstention is a vote for (unanswerable). An unanswerable item gets no
-- vote, since many models never abstain. Nor does a set that leaves some label undecided.
-- Grain: model, item_id, trial.
{% if has_models %}
    SELECT
        object AS model,
        item_id,
        reference,
        if(predicted = '(abstained)', '(unanswerable)', predicted) AS label,
        share
    FROM {{ source('panel_outcomes') }}
    WHERE
        outcome NOT IN ('missing', 'invalid') AND reference != '(unanswerable)'
        {% if multi_label %}
            AND item_id IN (
                SELECT known.item_id FROM {{ ref('open_items') }} AS known
                WHERE known.is_decided
            )
        {% endif %}
{% else %}
    SELECT
        '' AS model,
        '' AS item_id,
        '' AS reference,
        '' AS label,
        1::DOUBLE AS share
    WHERE FALSE
{% endif %}
