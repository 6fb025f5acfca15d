-- What would happen if answers with less confidence than `threshold` were withdrawn, as
-- `abstain_below` does. A model with no confidences is as sure as its score says of the side it chose.
-- Grain: pair, split, weighting, threshold.
WITH priced AS (
    SELECT
        scored.pair,
        scored.split,
        scored.share,
        if(bases.has_confidence, 'confidence', 'score') AS basis,
        is_label(scored.answer) AS is_answered,
        scored.answer != scored.reference AS is_wrong,
        -- What no threshold withdraws lies above them all.
        coalesce(CASE
            WHEN NOT is_answered THEN NULL
            WHEN bases.has_confidence THEN scored.confidence
            ELSE round(clamp(if(guess.is_positive, scored.score, 1 - scored.score), 0, 1), 15)
        END, 2) AS threshold,
        CASE
            WHEN scored.answer = scored.predicted THEN scored.cost
            ELSE scored.multiplier * CASE
                WHEN cost_pairs.cost IS NOT NULL THEN cost_pairs.cost
                WHEN NOT is_wrong THEN 0
                WHEN NOT is_label(scored.reference) THEN getvariable('confident_guess_cost')
                WHEN guess.bucket = truth.bucket THEN getvariable('within_bucket_cost')
                ELSE getvariable('cross_bucket_cost')
            END
        END AS kept_cost,
        if(is_label(scored.reference), scored.multiplier * getvariable('abstained_cost'), 0) AS withdrawn_cost,
        unnest([{% for name in weighting_names %}{{ name | literal }}, {% endfor %}]) AS weighting,
        unnest([{% for name in weighting_names %}scored.weight_{{ loop.index0 }}, {% endfor %}]::DOUBLE[]) AS w
    FROM {{ ref('scored') }}
    INNER JOIN {{ ref('score_bases') }} AS bases ON scored.pair = bases.pair
    LEFT JOIN {{ source('labels') }} AS truth ON scored.reference = truth.code
    LEFT JOIN {{ source('labels') }} AS guess ON scored.answer = guess.code
    LEFT JOIN {{ source('cost_pairs') }}
        ON scored.reference = cost_pairs.reference AND scored.answer = cost_pairs.predicted
    WHERE NOT scored.is_excluded AND (bases.has_confidence OR bases.is_probability)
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
        fsum(w * coalesce(kept_cost, 0)) AS if_kept,
        fsum(w * coalesce(withdrawn_cost, 0)) AS if_withdrawn,
        bool_or(kept_cost IS NULL) AS kept_is_unpriced,
        bool_or(withdrawn_cost IS NULL) AS withdrawn_is_unpriced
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
