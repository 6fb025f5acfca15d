-- How far each model's answer lies from the label, on the edited items: in labels of a set, in steps between
-- grades, or else 0 if it is right, a half within the bucket and 1 otherwise.
-- Grain: pair, item_id.
SELECT
    scored.pair,
    scored.item_id,
    fsum(scored.share * CASE
        WHEN is_right(scored.outcome) THEN 0
        {% if multi_label %}
            WHEN is_label(scored.reference) AND is_label(scored.predicted)
                THEN len(missed_by(guess, truth)) + len(added_by(guess, truth))
        {% elif is_ordered %}
            WHEN is_label(scored.reference) AND is_label(scored.predicted)
                THEN abs(scored.reference - scored.predicted)
        {% else %}
            WHEN is_right_bucket(scored.outcome) THEN 0.5
        {% endif %}
        ELSE {{ most if multi_label or is_ordered else 1 }}
    END) AS distance
FROM {{ ref('scored') }}
{% if multi_label %}
    INNER JOIN {{ ref('label_sets') }} AS truth ON scored.reference = truth.code
    INNER JOIN {{ ref('label_sets') }} AS guess ON scored.predicted = guess.code
{% endif %}
SEMI JOIN {{ source('undone_labels') }} AS undone ON scored.item_id = undone.item_id
WHERE scored.outcome != 'missing'
GROUP BY scored.pair, scored.item_id
