-- The cuts of the models that score each label, or of two that both do. One that is too large is not `is_judged`.
-- Grain: cut.
SELECT
    cuts.*,
    {% for side, s in sides %}own{{ s }}.pair AS scorer{{ s }}, {% endfor %}
    least({% for _, s in sides %}own{{ s }}.reach, {% endfor %}2)
    > (cuts.slice != '(all)')::INTEGER AS is_judged
FROM {{ ref('cuts') }}
{% if is_paired %}
    INNER JOIN {{ source('compared_pairs') }} ON cuts.pair = compared_pairs.pair
    INNER JOIN {{ source('pairs') }} AS own_a ON compared_pairs.baseline = own_a.pair AND own_a.reach IS NOT NULL
    INNER JOIN {{ source('pairs') }} AS own_b ON compared_pairs.candidate = own_b.pair AND own_b.reach IS NOT NULL
{% else %}
    INNER JOIN {{ source('pairs') }} AS own ON cuts.pair = own.pair AND own.reach IS NOT NULL
{% endif %}
