-- Each model's figures on its own items. A model is live if it has rows in the newest batch that
-- any model has: a retired one cannot lead, since newer models share no item with it.
-- Grain: model, split, weighting, name.
CREATE OR REPLACE TEMP TABLE own AS
SELECT
    field.model,
    field.position,
    stored.split,
    stored.weighting,
    ranked_metrics.*,
    stored.value,
    stored.n_items,
    field.last_batch = max(field.last_batch) OVER (PARTITION BY stored.split) AS is_live
FROM {{ stored }} AS stored
INNER JOIN field ON stored.object = field.object
INNER JOIN ranked_metrics ON stored.metric = ranked_metrics.metric AND stored.class = ranked_metrics.class
WHERE stored.slice = '(all)'
