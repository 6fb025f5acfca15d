-- Each kind of mistake with its part of the expected cost, followed by its main cases.
-- Grain: outcome, reference, predicted; the last two are NULL on a kind's own row.
WITH cells AS (
    SELECT
        *,
        -- With trials, `n_items` is rounded in each cell, and the halves would be lost from a sum.
        -- Under a draw, though, even the weighting `none` has weights.
        max(if(has_draw, n_items, weight)) FILTER (weighting = 'none')
            OVER (PARTITION BY reference, predicted, outcome) AS unrounded
    FROM {{ source('confusion') }}
    LEFT JOIN {{ source('pools') }} USING (reference_version, split)
    WHERE
        model_version = {{ model | literal }}
        AND reference_version = {{ reference | literal }}
        AND split = {{ split | literal }}
        AND weighting IN ({{ weighting | literal }}, 'none') AND slice = '(all)'
        AND (outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong')
    QUALIFY weighting = {{ weighting | literal }}
),

mistakes AS (
    SELECT
        outcome,
        reference,
        predicted,
        greatest(1, round(fsum(unrounded)))::BIGINT AS n_mistakes,
        sum(cost) / (SELECT nullif(sum(cells.weight), 0) FROM cells) AS cost_each,
        sum(cost) / (SELECT nullif(sum(cells.cost), 0) FROM cells) AS share_of_cost
    FROM cells
    WHERE outcome NOT IN ('correct', 'correct_abstention')
    GROUP BY GROUPING SETS ((outcome), (outcome, reference, predicted))
),

placed AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY outcome
            ORDER BY reference IS NULL DESC, cost_each DESC, n_mistakes DESC, reference ASC, predicted ASC
        ) - 1 AS place,
        max(cost_each) OVER (PARTITION BY outcome) AS cost_of_kind
    FROM mistakes
)

SELECT * RENAME (n_mistakes AS n_items)
FROM placed
WHERE place = 0 OR (place <= {{ most }} AND outcome IN ('cross_bucket', 'confident_guess'))
ORDER BY cost_of_kind DESC NULLS LAST, list_position({{ outcomes | list }}, outcome) ASC, place ASC
