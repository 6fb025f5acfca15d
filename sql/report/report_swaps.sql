-- With several labels an item: how often a label was missed on an item to which another was added.
-- (none) stands where nothing was missed, or nothing added. An item counts in each cell that describes it.
-- Grain: card, reference, predicted.
WITH missed AS (
    SELECT
        panels.card,
        outcomes.share,
        unnest(if(len(outcomes.missed) = 0, ['(none)'], outcomes.missed)) AS reference,
        CASE
            WHEN outcomes.outcome IN ('abstained', 'invalid', 'missing') THEN [outcomes.predicted]
            WHEN len(outcomes.added) = 0 THEN ['(none)']
            ELSE outcomes.added
        END AS instead
    FROM {{ source('internal.outcomes') }} AS outcomes
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
    WHERE len(outcomes.missed) + len(outcomes.added) > 0 AND NOT outcomes.is_excluded
)

SELECT
    missed.card,
    missed.reference,
    swapped.predicted,
    'cross_bucket' AS outcome,
    greatest(1, round(fsum(missed.share)))::BIGINT AS n_items,
    fsum(missed.share) AS weight,
    NULL::DOUBLE AS cost,
    TRUE AS is_wrong
FROM missed
CROSS JOIN unnest(missed.instead) AS swapped (predicted)
GROUP BY missed.card, missed.reference, swapped.predicted
