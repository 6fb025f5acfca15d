-- Each panel's confusion matrix at each depth of the buckets, from 1. At a depth, an answer counts as the bucket
-- that holds it there, and is right if that is the reference's.
-- Grain: card, depth, reference, predicted.
WITH named AS (
    SELECT
        list_append(coalesce(buckets, []), label) AS whole,
        generate_subscripts(whole, 1) AS place
    FROM {{ source('rubric_labels') }}
),

paths AS (
    SELECT
        whole[place] AS name,
        arg_max(whole[:place], place) AS path
    FROM named
    GROUP BY name
),

folded AS (
    SELECT
        cells.* EXCLUDE (reference, predicted),
        depths.depth,
        coalesce(truths.path[depths.depth], cells.reference) AS reference,
        coalesce(guesses.path[depths.depth], cells.predicted) AS predicted
    FROM {{ ref('report_all_cells') }} AS cells
    CROSS JOIN (
        SELECT DISTINCT named.place - 1 AS depth FROM named
        WHERE named.place > 1
    ) AS depths
    LEFT JOIN paths AS truths ON cells.reference = truths.name
    LEFT JOIN paths AS guesses ON cells.predicted = guesses.name
)

SELECT
    card,
    reference,
    predicted,
    if(reference = predicted, 'correct', min(outcome)) AS outcome,
    greatest(1, round(fsum(unrounded)))::BIGINT AS n_items,
    fsum(weight) AS weight,
    fsum(cost) AS cost,
    reference != predicted AND bool_or(is_wrong) AS is_wrong,
    depth
FROM folded
GROUP BY card, depth, reference, predicted
