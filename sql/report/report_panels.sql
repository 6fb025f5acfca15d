-- The first few cards, which the page shows in detail.
-- Grain: card.
{{ config(materialized='table') }}
SELECT
    card,
    model_version,
    reference_version,
    rubric_version,
    split,
    weighting,
    revision,
    n_trials,
    coalesce(ranked_by, 'bucketed_accuracy') AS ranked_by
FROM {{ ref('report_cards') }}
WHERE card <= {{ most }}
