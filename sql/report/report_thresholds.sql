-- Each label's threshold, for the panels whose models are scored by their `p_<label>` columns.
-- Grain: card, class.
SELECT
    panels.card,
    rules.class,
    rules.threshold
FROM {{ source('label_thresholds') }} AS rules
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version)
