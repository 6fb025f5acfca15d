-- What is judged in each pair or comparison. `obstacle` is why a comparison has no figures.
-- Grain: pair.
{% if is_paired %}
    SELECT
        compared_pairs.pair,
        coalesce(a.basis, b.basis) AS basis,
        a.is_probability AND b.is_probability AS is_probability,
        CASE
            WHEN a.basis IS NULL THEN 'the baseline has no scores or confidences to judge'
            WHEN b.basis IS NULL THEN 'the candidate has no scores or confidences to judge'
            WHEN a.basis != b.basis
                THEN format('the baseline is judged by its {}, and the candidate by its {}', a.basis, b.basis)
        END AS obstacle
    FROM {{ source('compared_pairs') }}
    LEFT JOIN {{ ref('score_bases') }} AS a ON compared_pairs.baseline = a.pair
    LEFT JOIN {{ ref('score_bases') }} AS b ON compared_pairs.candidate = b.pair
    WHERE a.basis IS NOT NULL OR b.basis IS NOT NULL
{% else %}
    SELECT
        *,
        NULL::VARCHAR AS obstacle
    FROM {{ ref('score_bases') }}
{% endif %}
