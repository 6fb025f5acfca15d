-- What the best constant answer scores, and in `remark` which it is: a label, or always abstaining.
-- A label's cost is built from totals by bucket and then corrected for the rubric's cost pairs, so
-- that no labels × labels table is needed.
-- `exposure` is a weight times its cost multiplier.
-- Grain: cell, formula.
WITH by_reference AS (
    SELECT
        counted.cell,
        counted.reference,
        labels.bucket,
        fsum(counted.weight) AS support,
        fsum(counted.m1) AS exposure
    FROM {{ ref('counted') }}
    LEFT JOIN {{ source('labels') }} ON counted.reference = labels.code
    GROUP BY counted.cell, counted.reference, labels.bucket
),

by_cell AS (
    SELECT
        cell,
        bool_or(is_label(reference)) AS has_answerable,
        fsum(if(is_label(reference), 0, support)) AS unanswerable_support,
        fsum(if(is_label(reference), exposure, 0)) AS answerable,
        fsum(if(is_label(reference), 0, exposure)) AS unanswerable
    FROM by_reference
    GROUP BY cell
),

by_bucket AS (
    SELECT
        cell,
        bucket,
        fsum(exposure) AS exposure
    FROM by_reference
    GROUP BY cell, bucket
),

corrections AS (
    SELECT
        refs.cell,
        cost_pairs.predicted,
        fsum(refs.exposure * (cost_pairs.cost - if(
            refs.bucket = guess.bucket, getvariable('within_bucket_cost'), getvariable('cross_bucket_cost')
        ))) AS cost
    FROM by_reference AS refs
    INNER JOIN {{ source('cost_pairs') }} ON refs.reference = cost_pairs.reference
    INNER JOIN {{ source('labels') }} AS guess ON cost_pairs.predicted = guess.code
    GROUP BY refs.cell, cost_pairs.predicted
),

constants AS (
    SELECT
        by_cell.cell,
        labels.code,
        coalesce(own.support, 0) AS support,
        getvariable('cross_bucket_cost') * (by_cell.answerable - coalesce(by_bucket.exposure, 0))
        + getvariable('within_bucket_cost') * (coalesce(by_bucket.exposure, 0) - coalesce(own.exposure, 0))
        + getvariable('confident_guess_cost') * by_cell.unanswerable
        + coalesce(corrections.cost, 0) AS cost
    FROM by_cell
    CROSS JOIN {{ source('labels') }}
    LEFT JOIN by_bucket ON by_cell.cell = by_bucket.cell AND labels.bucket = by_bucket.bucket
    LEFT JOIN by_reference AS own ON by_cell.cell = own.cell AND labels.code = own.reference
    LEFT JOIN corrections ON by_cell.cell = corrections.cell AND labels.code = corrections.predicted
    UNION ALL
    -- As for a model, abstaining on an answerable item has no cost unless the rubric declares one.
    SELECT
        cell,
        abstained_code() AS code,
        unanswerable_support AS support,
        if(has_answerable, getvariable('abstained_cost') * answerable, 0) AS cost
    FROM by_cell
),

-- Of answers that are equal but for rounding, the rubric's first label is named.
best AS (
    SELECT
        cell,
        unnest(['baseline_accuracy', 'baseline_cost']) AS formula,
        unnest([max(support), min(cost)]) AS total,
        unnest([
            arg_min(code, (-support::FLOAT, code < 0, code)),
            arg_min(code, (cost::FLOAT, code < 0, code)) FILTER (cost IS NOT NULL)
        ]) AS code
    FROM constants
    GROUP BY cell
)

SELECT
    best.cell,
    best.formula,
    -1 AS class,
    totals.n_items,
    totals.n_units,
    clamp(best.total / totals.weight, 0, if(best.formula = 'baseline_accuracy', 1, NULL)) AS value,
    if(is_label(best.code), 'always answering ' || quoted(code_names.name), 'always abstaining') AS remark
FROM best
INNER JOIN {{ ref('means') }} AS totals ON best.cell = totals.cell AND totals.formula = 'strict_accuracy'
INNER JOIN {{ source('code_names') }} ON best.code = code_names.code
