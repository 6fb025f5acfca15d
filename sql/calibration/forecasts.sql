-- What was stated of each item, and whether it came true. A model alone is side 1. In a duel the
-- baseline is side -1, so that a sum over the sides is a difference.
{% set sides = [(-1, '_a'), (1, '_b')] if is_paired else [(1, '')] %}

-- `obstacle` is why a duel has no figures.
-- Grain: pair.
CREATE OR REPLACE TEMP VIEW judged_pairs AS
{% if is_paired %}
    SELECT
        duels.duel AS pair,
        coalesce(a.basis, b.basis) AS basis,
        a.is_probability AND b.is_probability AS is_probability,
        CASE
            WHEN a.basis IS NULL THEN 'the baseline has no scores or confidences to judge'
            WHEN b.basis IS NULL THEN 'the candidate has no scores or confidences to judge'
            WHEN a.basis != b.basis
                THEN format('the baseline is judged by its {}, and the candidate by its {}', a.basis, b.basis)
        END AS obstacle
    FROM duels
    LEFT JOIN bases AS a ON duels.baseline = a.pair
    LEFT JOIN bases AS b ON duels.candidate = b.pair
    WHERE a.basis IS NOT NULL OR b.basis IS NOT NULL
{% else %}
    SELECT
        *,
        NULL::VARCHAR AS obstacle
    FROM bases
{% endif %};

-- Grain: cell, item. An item counts only if `is_stated`, by every side.
CREATE OR REPLACE TEMP TABLE statements AS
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
                sliced.answer{{ s }} = sliced.reference
            )
                AS hit{{ s }},
        {% endfor %}
        [{% for i in range(n_weightings) %}sliced.weight_{{ i }}, {% endfor %}]::DOUBLE[] AS weights
    FROM sliced
    INNER JOIN cuts USING (pair, split, slice, slice_value)
    INNER JOIN judged_pairs USING (pair)
    LEFT JOIN labels AS truth ON sliced.reference = truth.code
    WHERE NOT sliced.is_excluded AND judged_pairs.obstacle IS NULL
),

weighted AS (
    SELECT
        * EXCLUDE (cut, weights),
        cut * {{ n_weightings }} + unnest(range({{ n_weightings }}))::INTEGER AS cell,
        unnest(weights) AS w
    FROM placed
)

SELECT
    *,
    {{ 'stated_a + stated_b' if is_paired else 'stated' }} IS NOT NULL AS is_stated
FROM weighted
WHERE w > 0;

-- Grain: cell, side, item.
CREATE OR REPLACE TEMP VIEW forecasts AS
{% for side, s in sides %}
    SELECT
        cell,
        {{ side }} AS side,
        unit,
        share,
        w,
        stated{{ s }} AS stated,
        clamp(stated{{ s }}, 0, 1) AS probability,
        bin_of(clamp(stated{{ s }}, 0, 1)) AS bin,
        hit{{ s }} AS hit
    FROM statements
    WHERE is_stated
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %};
