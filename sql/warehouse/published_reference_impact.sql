-- How each model's figures and ranks moved with the labels. Only models that cover the same batches
-- are ranked against one another.
-- Grain: model_version, to_version, split, weighting, metric.
SELECT
    impacts.*,
    stored.* EXCLUDE (object),
    stored.to_value - stored.from_value AS change,
{% for side in ['from', 'to'] %}
    if(stored.{{ side }}_value IS NULL, NULL, rank() OVER (
        PARTITION BY impacts.to_version, stored.split, stored.weighting, stored.metric, stored.coverage
        ORDER BY round(stored.direction * stored.{{ side }}_value, 11) DESC NULLS LAST
        )) AS {{ side }}_rank{{ ',' if not loop.last }}
{% endfor %}
FROM {{ source('stored_reference_impact') }} AS stored
INNER JOIN {{ source('impact_rows') }} AS impacts ON stored.object = impacts.object
