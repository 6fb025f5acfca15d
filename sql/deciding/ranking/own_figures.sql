-- Each model's figures on its own items, and whether it may lead.
--
-- A model is selective if the ranked figure passes over many items that it failed on: they may be the hard
-- ones. It is complete if it is not, and was scored on nearly all of the split's items. A selective model never
-- leads a complete one. Of the rest, those are live that have rows in their newest batch: a retired model cannot
-- lead, since newer ones share no item with it. Among the live models, only the complete ones may lead, if any are.
-- Grain: model, split, weighting, name.
{{ config(materialized='table') }}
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
    FROM {{ source('ranked_figures') }}
    WHERE slice = '(all)'
    GROUP BY object, split
),

coverage AS (
    SELECT
        ranked_models.*,
        rates.split,
        coalesce(
            ({{ exclude_missing | literal }} AND rates.missing > {{ limit }} + 1e-12)
            {% if 'invalid' not in ranked.penalises %}OR rates.failed > {{ limit }} + 1e-12{% endif %}
            {% if ranked.uses_scores %}OR rates.n_ranked < (1 - {{ limit }}) * rates.n_answered - 1e-9{% endif %},
            FALSE
        ) AS is_selective,
        NOT is_selective
        AND rates.n_scored >= (1 - {{ limit }}) * max(rates.n_covered) OVER (PARTITION BY rates.split) - 1e-9
            AS is_complete
    FROM {{ source('ranked_models') }} AS ranked_models
    INNER JOIN rates ON ranked_models.object = rates.object
),

barred AS (
    SELECT
        *,
        is_selective AND bool_or(is_complete) OVER (PARTITION BY split) AS is_barred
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
    standing.is_selective AND NOT standing.may_lead AS ranks_last
FROM {{ source('ranked_figures') }} AS stored
INNER JOIN standing ON stored.object = standing.object AND stored.split = standing.split
INNER JOIN {{ source('ranked_metrics') }} AS ranked_metrics
    ON stored.metric = ranked_metrics.metric AND stored.class = ranked_metrics.class
WHERE stored.slice = '(all)'
