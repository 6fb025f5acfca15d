-- What would happen if answers with less confidence than `threshold` were withdrawn, as
-- `abstain_below` does. A model with no confidences is as sure as its score says of the side it chose.
-- Grain: pair, split, weighting, threshold.
{% from 'templates/judging.sql' import judged %}
{% set coded = ref('label_sets') if multi_label else source('labels') %}
WITH answered AS (
    SELECT
        scored.pair,
        scored.split,
        scored.share,
        scored.reference,
        scored.multiplier,
        scored.answer AS predicted_if_kept,
        abstained_code() AS predicted_if_withdrawn,
        if(bases.has_confidence, 'confidence', 'score') AS basis,
        is_label(scored.answer) AS is_answered,
        -- What no threshold withdraws lies above them all.
        coalesce(CASE
            WHEN NOT is_answered THEN NULL
            WHEN bases.has_confidence THEN scored.confidence
            ELSE round(clamp(if(guess.is_positive, scored.score, 1 - scored.score), 0, 1), 15)
        END, 2) AS threshold,
        [{% for i in positions %}scored.weight_{{ i }}, {% endfor %}]::DOUBLE[] AS weights
    FROM {{ ref('scored') }}
    INNER JOIN {{ ref('score_bases') }} AS bases ON scored.pair = bases.pair
    LEFT JOIN {{ source('labels') }} AS guess ON scored.answer = guess.code
    WHERE NOT scored.is_excluded AND (bases.has_confidence OR bases.is_probability)
),

priced AS (
    SELECT
        * EXCLUDE (weights),
        NOT is_right(outcome_if_kept) AS is_wrong,
        unnest([{% for name in weighting_names %}{{ name | literal }}, {% endfor %}]) AS weighting,
        unnest(weights) AS w
    FROM (
        {{ judged('answered', ['_if_kept', '_if_withdrawn'], coded, source('cost_pairs'), [], has_costs, multi_label) }}
    )
),

levels AS (
    SELECT
        pair,
        split,
        weighting,
        basis,
        threshold,
        sum(if(is_answered, countable(share), 0)) AS n,
        fsum(w) AS weight,
        fsum(if(is_answered, w, 0)) AS answered,
        fsum(if(is_answered AND is_wrong, w, 0)) AS wrong,
        fsum(w * coalesce(cost_if_kept, 0)) AS if_kept,
        fsum(w * coalesce(cost_if_withdrawn, 0)) AS if_withdrawn,
        bool_or(cost_if_kept IS NULL) AS kept_is_unpriced,
        bool_or(cost_if_withdrawn IS NULL) AS withdrawn_is_unpriced
    FROM priced
    WHERE w > 0
    GROUP BY pair, split, weighting, basis, threshold
),

-- A long curve is cut into 100 steps of about as many items. Each step ends on a real threshold.
stepped AS (
    SELECT
        *,
        CASE
            WHEN threshold > 1 THEN 0
            WHEN sum((threshold <= 1)::INTEGER) OVER curve <= 100 THEN row_number() OVER from_the_top
            ELSE ceil(100 * sum(n) OVER from_the_top / sum(n) OVER curve)
        END AS step
    FROM levels
    WINDOW
        curve AS (PARTITION BY pair, split, weighting),
        from_the_top AS (PARTITION BY pair, split, weighting ORDER BY threshold DESC ROWS UNBOUNDED PRECEDING)
),

steps AS (
    SELECT
        pair,
        split,
        weighting,
        basis,
        min(threshold) AS threshold,
        sum(n) AS n,
        fsum(COLUMNS(['weight', 'answered', 'wrong', 'if_kept', 'if_withdrawn'])),
        bool_or(COLUMNS(['kept_is_unpriced', 'withdrawn_is_unpriced']))
    FROM stepped
    GROUP BY pair, split, weighting, basis, step
)

SELECT
    pair,
    split,
    weighting,
    basis,
    threshold,
    (sum(n) OVER kept)::BIGINT AS n_answered,
    least(1, fsum(answered) OVER kept / fsum(weight) OVER curve) AS coverage,
    ratio(fsum(wrong) OVER kept, fsum(answered) OVER kept) AS risk,
    CASE
        WHEN NOT getvariable('has_costs') THEN NULL
        WHEN bool_or(kept_is_unpriced) OVER kept OR bool_or(withdrawn_is_unpriced) OVER withdrawn THEN NULL
        ELSE (fsum(if_kept) OVER kept + coalesce(fsum(if_withdrawn) OVER withdrawn, 0)) / fsum(weight) OVER curve
    END AS expected_cost
FROM steps
WINDOW
    curve AS (PARTITION BY pair, split, weighting),
    kept AS (PARTITION BY pair, split, weighting ORDER BY threshold DESC ROWS UNBOUNDED PRECEDING),
    withdrawn AS (
        PARTITION BY pair, split, weighting ORDER BY threshold ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
QUALIFY threshold <= 1
