-- What the best constant label scores. Its cost is built from totals by bucket and then corrected
-- for the rubric's cost pairs, so that no labels × labels table is needed.
-- Grain: cell, formula.
INSERT INTO estimates BY NAME
WITH by_reference AS (
    SELECT
        counted.cell,
        counted.reference,
        labels.bucket,
        fsum(counted.copies * counted.n * counted.w) AS support,
        fsum(counted.copies * counted.n * counted.w * counted.multiplier) AS stake
    FROM counted
    LEFT JOIN labels ON counted.reference = labels.code
    GROUP BY counted.cell, counted.reference, labels.bucket
),

by_cell AS (
    SELECT
        cell,
        max(if(is_label(reference), support, 0)) AS best_support,
        fsum(if(is_label(reference), stake, 0)) AS answerable,
        fsum(if(is_label(reference), 0, stake)) AS unanswerable
    FROM by_reference
    GROUP BY cell
),

by_bucket AS (
    SELECT
        cell,
        bucket,
        fsum(stake) AS stake
    FROM by_reference
    GROUP BY cell, bucket
),

corrections AS (
    SELECT
        refs.cell,
        cost_pairs.predicted,
        fsum(refs.stake * (cost_pairs.cost - if(
            refs.bucket = guess.bucket, getvariable('within_bucket_cost'), getvariable('cross_bucket_cost')
        ))) AS cost
    FROM by_reference AS refs
    INNER JOIN cost_pairs ON refs.reference = cost_pairs.reference
    INNER JOIN labels AS guess ON cost_pairs.predicted = guess.code
    GROUP BY refs.cell, cost_pairs.predicted
),

best AS (
    SELECT
        by_cell.cell,
        by_cell.best_support,
        min(
            getvariable('cross_bucket_cost') * (by_cell.answerable - coalesce(by_bucket.stake, 0))
            + getvariable('within_bucket_cost') * (coalesce(by_bucket.stake, 0) - coalesce(own.stake, 0))
            + getvariable('confident_guess_cost') * by_cell.unanswerable
            + coalesce(corrections.cost, 0)
        ) AS least_cost
    FROM by_cell
    CROSS JOIN labels
    LEFT JOIN by_bucket ON by_cell.cell = by_bucket.cell AND labels.bucket = by_bucket.bucket
    LEFT JOIN by_reference AS own ON by_cell.cell = own.cell AND labels.code = own.reference
    LEFT JOIN corrections ON by_cell.cell = corrections.cell AND labels.code = corrections.predicted
    GROUP BY by_cell.cell, by_cell.best_support
)

SELECT
    best.cell,
    -1 AS class,
    totals.n_items,
    totals.n_units,
    unnest(['baseline_accuracy', 'baseline_cost']) AS formula,
    unnest([least(1, best.best_support / totals.weight), greatest(0, best.least_cost) / totals.weight]) AS value
FROM best
INNER JOIN cell_totals AS totals ON best.cell = totals.cell
