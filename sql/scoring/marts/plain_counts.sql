-- The four counts of `positive`, in items. Under a draw, those of every weighting have the draw's weights.
-- Grain: pair, split.
WITH flagged AS (
    SELECT
        scored.pair,
        scored.split,
        scored.share,
        coalesce(truth.is_positive, FALSE) AS belongs,
        coalesce(guess.is_positive, FALSE) AS said
    FROM {{ ref('scored') }}
    LEFT JOIN {{ source('labels') }} AS truth ON scored.reference = truth.code
    LEFT JOIN {{ source('labels') }} AS guess ON scored.predicted = guess.code
    WHERE NOT scored.is_excluded
)

SELECT
    pair,
    split,
    fsum(if(belongs AND said, share, 0)) AS tp,
    fsum(if(NOT belongs AND said, share, 0)) AS fp,
    fsum(if(belongs AND NOT said, share, 0)) AS fn,
    fsum(if(NOT belongs AND NOT said, share, 0)) AS tn
FROM flagged
GROUP BY pair, split
