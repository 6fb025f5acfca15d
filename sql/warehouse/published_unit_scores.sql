-- Each sampling unit's outcomes, unweighted.
-- Grain: model_version, reference_version, split, unit.
WITH units AS (
    SELECT
        stored.model_version,
        stored.reference_version,
        stored.rubric_version,
        stored.split,
        stored.unit,
        {% for outcome in outcomes %}
            fsum(CASE WHEN stored.outcome = {{ outcome | literal }} THEN stored.share ELSE 0 END) AS n_{{ outcome }},
        {% endfor %}
        fsum(stored.share) AS n_items,
        fsum(CASE WHEN stored.is_excluded THEN 0 ELSE stored.share END) AS n_counted,
        bool_and(stored.is_excluded OR stored.cost IS NOT NULL) AS is_priced,
        fsum(stored.share * stored.cost) AS total_cost
    FROM {{ source('internal.outcomes') }} AS stored
    GROUP BY stored.model_version, stored.reference_version, stored.rubric_version, stored.split, stored.unit
)

SELECT
    *,
    n_counted - n_correct - n_correct_abstention AS n_wrong,
    (n_correct + n_correct_abstention) / nullif(n_counted, 0) AS strict_accuracy,
    (n_correct + n_correct_abstention + n_within_bucket) / nullif(n_counted, 0) AS bucketed_accuracy,
    CASE WHEN is_priced THEN total_cost END AS cost
FROM units
