-- The items of the duels in `paired`, in one slice value, with one weighting as `w`.
-- Grain: pair, item_id.
CREATE OR REPLACE TEMP VIEW compared AS
SELECT
    paired.*,
    paired.weight_{{ headline_position }} AS w,
    coalesce(truth.is_positive, FALSE) AS is_positive,
    coalesce(said_a.is_positive, FALSE) AS is_alert_a,
    coalesce(said_b.is_positive, FALSE) AS is_alert_b
FROM paired
LEFT JOIN labels AS truth ON paired.reference = truth.code
LEFT JOIN labels AS said_a ON paired.predicted_a = said_a.code
LEFT JOIN labels AS said_b ON paired.predicted_b = said_b.code
{% if column %}WHERE paired.{{ column }} = {{ value | literal }}{% endif %}
