-- The items that went between right and wrong at least twice over a model's revisions, the most restless first.
-- With trials, an item is right where most of them are. A revision that did not answer it is passed over.
-- Grain: item_id.
WITH answers AS (
    SELECT
        item_id,
        revision,
        any_value(reference) AS reference,
        avg((outcome IN ('correct', 'correct_abstention'))::INTEGER) > 0.5 AS is_right,
        string_agg(DISTINCT predicted, ' / ' ORDER BY predicted) AS predicted
    FROM {{ source('revision_outcomes') }}
    WHERE
        model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
        AND split = {{ split | literal }} AND outcome != 'missing'
    GROUP BY item_id, revision
),

steps AS (
    SELECT
        *,
        is_right != lag(is_right) OVER (PARTITION BY item_id ORDER BY revision) AS is_flip
    FROM answers
)

SELECT
    item_id,
    any_value(reference) AS reference,
    count(*) FILTER (is_flip) AS flips,
    list(revision ORDER BY revision) FILTER (is_right) AS right_in,
    list(revision ORDER BY revision) FILTER (NOT is_right) AS wrong_in,
    list(predicted ORDER BY revision) AS predicted
FROM steps
GROUP BY item_id
HAVING flips >= 2
ORDER BY flips DESC, item_id ASC
