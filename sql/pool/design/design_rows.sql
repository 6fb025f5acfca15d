-- The rows that the labels of a draw stand for. `weight` is how many rows a drawn, labelled one stands for.
-- A round is back once it has a new label. Until then it has no part, and nor have strata that only it
-- drew from. An earlier round counts whole, so that no item can be replaced by a later one.
-- Grain: item_id.
WITH rounds AS (
    SELECT
        round,
        bool_or(is_labelled AND NOT was_labelled) OR bool_and(was_labelled) AS is_back
    FROM {{ ref('stratified_rows') }}
    WHERE round IS NOT NULL
    GROUP BY round
),

marked AS (
    SELECT
        stratified.*,
        coalesce(stratified.round <= latest.round, FALSE) AS is_drawn
    FROM {{ ref('stratified_rows') }} AS stratified
    CROSS JOIN (SELECT max(round) FILTER (is_back) AS round FROM rounds) AS latest
),

strata AS (
    SELECT
        stratum,
        ratio(count(*), count(*) FILTER (is_drawn AND is_labelled)) AS weight
    FROM marked
    GROUP BY stratum
    HAVING bool_or(is_drawn)
)

SELECT
    item_id,
    stratum,
    is_drawn,
    if(is_drawn, round, NULL) AS round,
    if(is_drawn AND is_labelled, weight, NULL) AS weight
FROM marked
INNER JOIN strata USING (stratum)
