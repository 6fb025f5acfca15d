-- Each model's figures on its own items, and whether it may lead.
--
-- A model is live if it has rows in the newest batch that any model has: a retired one cannot lead,
-- since newer models share no item with it. It is complete if it was scored on nearly all of the
-- split's items. Among the live models, only the complete ones may lead, if there are any.
-- Grain: model, split, weighting, name.
CREATE OR REPLACE TEMP TABLE own AS
WITH rates AS (
    SELECT
        object,
        split,
        any_value(n_items) FILTER (metric = 'strict_accuracy' AND weighting = 'none') AS n_scored,
        any_value(n_items) FILTER (metric = 'missing_rate' AND weighting = 'none') AS n_covered,
        max(value) FILTER (metric = 'missing_rate' AND weighting IN ('none', {{ weighting | literal }})) AS missing
    FROM {{ stored }}
    WHERE slice = '(all)'
    GROUP BY object, split
),

coverage AS (
    SELECT
        field.*,
        rates.split,
        field.last_batch = max(field.last_batch) OVER splits AS is_live,
        {{ exclude_missing | literal }} AND coalesce(rates.missing, 0) > {{ limit }} + 1e-12 AS excludes_many,
        NOT excludes_many
        AND rates.n_scored >= (1 - {{ limit }}) * max(rates.n_covered) OVER splits - 1e-9 AS is_complete
    FROM field
    INNER JOIN rates ON field.object = rates.object
    WINDOW splits AS (PARTITION BY rates.split)
),

standing AS (
    SELECT
        *,
        is_live AND (is_complete OR NOT bool_or(is_live AND is_complete) OVER (PARTITION BY split)) AS may_lead
    FROM coverage
)

SELECT
    standing.model,
    standing.position,
    stored.split,
    stored.weighting,
    ranked_metrics.*,
    stored.value,
    stored.n_items,
    standing.is_complete,
    standing.may_lead,
    -- It chose its items, and may have passed over the hard ones.
    standing.excludes_many AND NOT standing.may_lead AS ranks_last
FROM {{ stored }} AS stored
INNER JOIN standing ON stored.object = standing.object AND stored.split = standing.split
INNER JOIN ranked_metrics ON stored.metric = ranked_metrics.metric AND stored.class = ranked_metrics.class
WHERE stored.slice = '(all)'
