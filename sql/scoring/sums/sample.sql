-- The items that figures are computed on: each model's own, or those that two models share.
-- For a pool's figures, they are the cases that could occur in it.
-- Items of one `kind_code` have the same reference and the same answers.
-- Grain: pair, item_id, trial.
SELECT
    *,
    hash(
        'kind',
        {% for _, s in sides %}
            predicted{{ s }},
            price{{ s }},
            {% if has_ranks %}place{{ s }},{% endif %}
        {% endfor %}
        reference,
        is_excluded
    ) AS kind_code
FROM {{ ref('judged_cases') if is_hypothetical else ref('paired') if is_paired else ref('scored') }}
