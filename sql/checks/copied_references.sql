-- Models whose `label` is that of some reference version on every labelled item that they have.
-- Grain: owner.
{% set id = 'plain_id(%s.item_id)' if has_float_ids else '%s.item_id' %}
WITH truth AS (
    SELECT
        refs.item_id,
        refs.label_key,
        words.code
    FROM {{ source('known_references') }} AS refs
    LEFT JOIN {{ source('reference_words') }} AS words ON refs.label_key = words.label_key
    WHERE
        (is_label(words.code){% if multi_label %} OR starts_with(refs.label_key, '['){% endif %})
        AND NOT refs.is_flagged
),

compared AS (
    SELECT
        own.owner,
        {% if multi_label %}
            bool_or(own.label_key IS NOT DISTINCT FROM truth.label_key) AS agrees
        {% else %}
            bool_or(words.code IS NOT DISTINCT FROM truth.code) AS agrees
        {% endif %}
    FROM {{ source('checked_rows') }} AS own
    INNER JOIN truth ON {{ id % 'own' }} = {{ id % 'truth' }}
    LEFT JOIN {{ source('answer_words') }} AS words ON own.label_key = words.label_key
    WHERE own.owner IN ({{ names | map('literal') | join(', ') }})
    GROUP BY own.owner, own.item_id, own.label_key
)

SELECT
    owner,
    count(*) AS n_items
FROM compared
GROUP BY owner
HAVING bool_and(agrees)
