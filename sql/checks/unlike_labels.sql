-- Ways in which the labelled rows of the `splits` differ from their pool: in a model's answers, in how sure it is,
-- in whether the models agree, or in a slice. The labelled rows have their headline weights.
-- A shift must be over 2% (total variation), and unlikely by chance: chi-squared at about 0.1% over all
-- the ways together, counting units and not items. Values that expect under five labels are taken as one.
-- Grain: split, way.
WITH pool AS (
    SELECT
        pool.*,
        coalesce(items.weight_{{ headline_position }}, 0) AS weight
    FROM {{ ref('weighed_pool') }} AS pool
    LEFT JOIN {{ ref('items') }} ON pool.item_id = items.item_id
    ANTI JOIN {{ ref('late_batches') }} AS late ON pool.split = late.split AND pool.batch = late.batch
    WHERE pool.split IN ({{ splits | map('literal') | join(', ') }})
),

answered AS (
    SELECT
        pool.split,
        pool.item_id,
        pool.weight,
        pool.pool_weight,
        answers.share,
        answers.predicted,
        coalesce(answers.confidence, 0.5 + abs(answers.score - 0.5)) AS sureness,
        voters.name
    FROM pool
    INNER JOIN {{ ref('answers') }} ON pool.item_id = answers.item_id
    INNER JOIN {{ source('model_names') }} AS voters ON answers.pair = voters.pair
),

counts AS (
    SELECT
        split,
        'the answers of ' || quoted(answered.name) AS way,
        quoted(code_names.name) AS value,
        fsum(share * weight) AS labelled,
        fsum(share * pool_weight) AS pooled
    FROM answered
    INNER JOIN {{ source('code_names') }} ON answered.predicted = code_names.code
    GROUP BY ALL
    UNION ALL
    SELECT
        split,
        'how sure ' || quoted(name) || ' is',
        CASE WHEN sureness < 0.7 THEN 'under 0.7' WHEN sureness < 0.9 THEN '0.7 to 0.9' ELSE '0.9 or more' END,
        fsum(share * weight),
        fsum(share * pool_weight)
    FROM answered
    WHERE sureness IS NOT NULL
    GROUP BY ALL
    UNION ALL
    SELECT
        split,
        'whether the models agree',
        value,
        fsum(weight),
        fsum(pool_weight)
    FROM (
        SELECT
            split,
            item_id,
            weight,
            pool_weight,
            if(min(predicted) = max(predicted), 'agreed', 'disputed') AS value
        FROM answered
        -- A model that was run on the labelled rows alone could dispute only those.
        WHERE
            name IN (
                SELECT unlabelled.name FROM answered AS unlabelled
                WHERE unlabelled.weight = 0
                GROUP BY unlabelled.name
                HAVING fsum(unlabelled.share) > (SELECT count_if(pool.weight = 0) / 2 FROM pool)
            )
        GROUP BY split, item_id, weight, pool_weight
    ) AS by_item
    GROUP BY ALL
    {% for name, column in slices %}
        UNION ALL
        SELECT
            split,
            quoted({{ name | literal }}),
            quoted({{ column }}),
            fsum(weight),
            fsum(pool_weight)
        FROM pool
        GROUP BY ALL
    {% endfor %}
),

sizes AS (
    SELECT
        split,
        ratio(fsum(weight) ** 2, fsum(weight ** 2)) AS n
    FROM (SELECT
        split,
        fsum(weight) AS weight
    FROM pool
    WHERE weight > 0
    GROUP BY split, unit) AS units
    GROUP BY split
),

shares AS (
    SELECT
        split,
        way,
        value,
        n,
        ratio(labelled, fsum(labelled) OVER own) AS seen,
        ratio(pooled, fsum(pooled) OVER own) AS expected
    FROM counts
    INNER JOIN sizes USING (split)
    WINDOW own AS (PARTITION BY split, way)
),

merged AS (
    SELECT
        split,
        way,
        n,
        if(n * expected < 5, 'the rarer values', shares.value) AS kind,
        fsum(seen) AS seen,
        fsum(shares.expected) AS expected
    FROM shares
    GROUP BY split, way, n, kind
),

tested AS (
    SELECT
        split,
        way,
        count(*) - 1 AS degrees,
        fsum(abs(seen - expected)) / 2 AS shift,
        -- The likelihood ratio, which holds up where a rare value expects few labels.
        2 * n * fsum(if(seen > 0, seen * ln(greatest(seen, 1e-300) / greatest(expected, 1e-300)), 0)) AS statistic,
        sqrt(2 * ln(1000 * count(*) OVER (PARTITION BY split))) - 0.6 AS critical_z,
        arg_max(
            format('{} is {:.0f}% of the labelled rows and {:.0f}% of all', kind, 100 * seen, 100 * expected),
            (round(seen - expected, 9), kind)
        ) AS words
    FROM merged
    GROUP BY split, way, n
)

SELECT
    split,
    format('{} in {} ({})', way, split, words) AS example
FROM tested
-- Wilson and Hilferty's approximation to the quantile.
WHERE
    shift > 0.02
    AND statistic > degrees * (1 - ratio(2 / 9, degrees) + critical_z * sqrt(ratio(2 / 9, degrees))) ** 3
ORDER BY shift DESC, example ASC
