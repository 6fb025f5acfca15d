-- Each kind of mistake with its part of the expected cost, followed by its main cases.
-- Grain: card, outcome, reference, predicted; the last two are NULL on a kind's own row.
WITH counted AS (
    SELECT
        *,
        cost / nullif(sum(weight) OVER (PARTITION BY card), 0) AS cost_each,
        cost / nullif(sum(cost) OVER (PARTITION BY card), 0) AS share_of_cost
    FROM {{ ref('report_all_cells') }}
    WHERE outcome != 'missing' OR (SELECT rubric.missing FROM {{ source('rubric') }}) = 'wrong'
)

SELECT
    card,
    outcome,
    reference,
    predicted,
    greatest(1, round(fsum(unrounded)))::BIGINT AS n_mistakes,
    fsum(cost_each) AS part,
    fsum(share_of_cost) AS share
FROM counted
WHERE is_wrong
GROUP BY GROUPING SETS ((card, outcome), (card, outcome, reference, predicted))
QUALIFY
    row_number() OVER (
        PARTITION BY card, outcome
        ORDER BY reference IS NULL DESC, part DESC, n_mistakes DESC, reference ASC, predicted ASC
    ) <= {{ most }} + 1
ORDER BY card ASC, reference IS NULL DESC, part DESC NULLS LAST, n_mistakes DESC, reference ASC, predicted ASC
