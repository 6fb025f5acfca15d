-- The curve on which a model's threshold was tuned, thinned evenly, with the chosen point kept.
-- A model and its tuned form both show it.
-- Grain: card, threshold.
WITH thinned AS (
    SELECT * FROM {{ source('threshold_curve') }}
    WHERE isfinite(threshold) OR is_chosen
    WINDOW curve AS (PARTITION BY model_version, reference_version)
    QUALIFY
        is_chosen OR (row_number() OVER (curve ORDER BY threshold) - 1) % (count(*) OVER curve // {{ most }} + 1) = 0
)

SELECT
    panels.card,
    thinned.*
FROM thinned
INNER JOIN {{ source('models') }} USING (model_version)
INNER JOIN {{ ref('report_panels') }} AS panels
    ON
        thinned.reference_version = panels.reference_version
        AND panels.model_version IN (models.model_version, models.tuned_from)
ORDER BY panels.card, thinned.threshold
