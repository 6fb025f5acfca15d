-- Models with more failures on a drawn pool than the drawn items allow for. Absent rows are no failure of a
-- model that was run on the labelled rows alone.
-- Grain: pair, split, metric.
WITH pooled AS (
    SELECT
        covered.pair,
        refs.split,
        refs.is_labelled,
        coalesce(answers.share, 1) AS share,
        coalesce(answers.predicted, missing_code()) AS code
    FROM {{ ref('reference_rows') }} AS refs
    INNER JOIN {{ source('design') }} ON refs.item_id = design.item_id
    INNER JOIN {{ source('covered') }} ON refs.batch = covered.batch
    LEFT JOIN {{ ref('answers') }} ON covered.pair = answers.pair AND refs.item_id = answers.item_id
),

rates AS (
    SELECT
        pair,
        split,
        unnest(['invalid_rate', 'missing_rate']) AS metric,
        unnest([fsum(share) FILTER (code = invalid_code()), fsum(share) FILTER (code = missing_code())])
        / fsum(share) AS rate,
        avg((code = missing_code())::INTEGER) FILTER (NOT is_labelled) AS absent
    FROM pooled
    GROUP BY pair, split
)

SELECT
    pairs.owner,
    'drawn_items_are_answered_like_the_rest' AS check_name,
    1 AS n,
    0 AS line,
    format(
        '{} in {} ({:.1f}% of the pool, {:.1f}% of the drawn items)', metric, split, 100 * rate, 100 * drawn.value
    ) AS example
FROM rates
INNER JOIN {{ source('pair_metrics') }} AS drawn USING (pair, split, metric)
INNER JOIN {{ source('pairs') }} USING (pair)
WHERE
    drawn.weighting = 'none' AND drawn.slice = '(all)'
    AND rate > greatest(drawn.ci_high, {{ limits.FEW_NON_ANSWERS }})
    AND (metric = 'invalid_rate' OR absent < {{ limits.ALL_ABSENT }})
