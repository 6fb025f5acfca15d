-- Each model's figures on its own items, and whether it may lead.
--
-- A model is choosy if the ranked figure passes over many items that it failed on: they may be the hard ones.
-- It is complete if it is not, and was scored on nearly all of the split's items. A choosy model never leads a
-- complete one. Of the rest, those are live that have rows in their newest batch: a retired model cannot lead,
-- since newer ones share no item with it. Among the live models, only the complete ones may lead, if there are any.
-- Grain: model, split, weighting, name.
CREATE OR REPLACE TEMP TABLE own AS
WITH rates AS (
    SELECT
        object,
        split,
        any_value(n_items) FILTER (metric = 'strict_accuracy' AND weighting = 'none') AS n_scored,
        any_value(n_items) FILTER (metric = 'missing_rate' AND weighting = 'none') AS n_covered,
        any_value(n_items) FILTER (metric = 'answered_accuracy' AND weighting = 'none') AS n_answered,
        any_value(n_items) FILTER (metric = {{ ranked.name | literal }} AND weighting = 'none') AS n_ranked,
        sum(value) FILTER (metric IN ('missing_rate', 'invalid_rate') AND weighting = 'none') AS failed,
        max(value) FILTER (metric = 'missing_rate' AND weighting IN ('none', {{ weighting | literal }})) AS missing
    FROM {{ stored }}
    WHERE slice = '(all)'
    GROUP BY object, split
),

coverage AS (
    SELECT
        field.*,
        rates.split,
        coalesce(
            ({{ exclude_missing | literal }} AND rates.missing > {{ limit }} + 1e-12)
            {% if 'invalid' not in ranked.penalises %}OR rates.failed > {{ limit }} + 1e-12{% endif %}
            {% if ranked.uses_scores %}OR rates.n_ranked < (1 - {{ limit }}) * rates.n_answered - 1e-9{% endif %},
            FALSE
        ) AS is_choosy,
        NOT is_choosy
        AND rates.n_scored >= (1 - {{ limit }}) * max(rates.n_covered) OVER (PARTITION BY rates.split) - 1e-9
            AS is_complete
    FROM field
    INNER JOIN rates ON field.object = rates.object
),

barred AS (
    SELECT
        *,
        is_choosy AND bool_or(is_complete) OVER (PARTITION BY split) AS is_barred
    FROM coverage
),

live AS (
    SELECT
        *,
        NOT is_barred AND last_batch = max(last_batch) FILTER (NOT is_barred) OVER (PARTITION BY split) AS is_live
    FROM barred
),

standing AS (
    SELECT
        *,
        is_live AND (is_complete OR NOT bool_or(is_live AND is_complete) OVER (PARTITION BY split)) AS may_lead
    FROM live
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
    standing.is_choosy AND NOT standing.may_lead AS ranks_last
FROM {{ stored }} AS stored
INNER JOIN standing ON stored.object = standing.object AND stored.split = standing.split
INNER JOIN ranked_metrics ON stored.metric = ranked_metrics.metric AND stored.class = ranked_metrics.class
WHERE stored.slice = '(all)'
