-- What was stated of each item, and whether it came true. An item counts only if `is_stated`, by every side.
-- Grain: cell, item.
{{ config(materialized='table') }}
WITH placed AS (
    SELECT
        cuts.cut,
        hash(sliced.unit) AS unit,
        sliced.share,
        {% for _, s in sides %}
            CASE
                WHEN judged_pairs.basis = 'score' THEN sliced.score{{ s }}
                WHEN is_label(sliced.answer{{ s }}) THEN sliced.confidence{{ s }}
            END AS stated{{ s }},
            if(
                judged_pairs.basis = 'score',
                coalesce(truth.is_positive, FALSE),
                {% if multi_label %}
                    without(guess{{ s }}.labels, truth.undecided) = truth.labels AND is_label(sliced.reference)
                {% else %}
                    sliced.answer{{ s }} = sliced.reference
                {% endif %}
            )
                AS hit{{ s }},
        {% endfor %}
        [{% for i in positions %}sliced.weight_{{ i }}, {% endfor %}]::DOUBLE[] AS weights
    FROM {{ ref('sliced') }}
    INNER JOIN {{ ref('cuts') }} ON sliced.cut_code = cuts.cut_code
    INNER JOIN {{ ref('judged_pairs') }} ON sliced.pair = judged_pairs.pair
    LEFT JOIN {{ ref('label_sets') if multi_label else source('labels') }} AS truth ON sliced.reference = truth.code
    {% for _, s in sides if multi_label %}
        LEFT JOIN {{ ref('label_sets') }} AS guess{{ s }} ON sliced.answer{{ s }} = guess{{ s }}.code
    {% endfor %}
    WHERE NOT sliced.is_excluded AND judged_pairs.obstacle IS NULL
),

weighted AS (
    SELECT
        * EXCLUDE (cut, weights),
        cell_of(cut, unnest({{ positions | list }})) AS cell,
        unnest(weights) AS w
    FROM placed
)

SELECT
    *,
    {{ 'stated_a + stated_b' if is_paired else 'stated' }} IS NOT NULL AS is_stated
FROM weighted
WHERE w > 0
