-- Every labelled item of a model's batches, with its one outcome and what that costs.
-- Columns that are the same for every item are added here, since `judged_items` is the largest table.
-- Grain: pair, item_id, trial.
SELECT
    judged_items.*,
    {% if not has_trials %}
        NULL::VARCHAR AS trial,
        1::DOUBLE AS share,
    {% endif %}
    {% if not has_numbers %}
        NULL::DOUBLE AS score,
        NULL::DOUBLE AS confidence,
    {% endif %}
    {% if not has_costs %}
        1::DOUBLE AS multiplier,
        NULL::DOUBLE AS price,
    {% endif %}
    multiplier * price AS cost
FROM {{ ref('judged_items') }}
