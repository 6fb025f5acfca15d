-- Each sampling unit's outcomes, unweighted.
-- Grain: model_version, reference_version, split, unit.
WITH units AS (
    SELECT
        results.model_version,
        results.reference_version,
        results.rubric_version,
        stored.split,
        stored.unit,
        {% for outcome in outcomes %}
            count(*) FILTER (stored.outcome = {{ outcome | literal }}) AS n_{{ outcome }},
        {% endfor %}
        count(*) AS n_items,
        count(*) FILTER (NOT stored.is_excluded) AS n_counted,
        count(stored.cost) AS n_priced,
        fsum(stored.cost) AS total_cost
    FROM {{ stored }} AS stored
    INNER JOIN internal.results AS results ON stored.object = results.object
    GROUP BY results.model_version, results.reference_version, results.rubric_version, stored.split, stored.unit
)

SELECT
    *,
    n_counted - n_correct - n_correct_abstention AS n_wrong,
    (n_correct + n_correct_abstention) / nullif(n_counted, 0) AS strict_accuracy,
    (n_correct + n_correct_abstention + n_within_bucket) / nullif(n_counted, 0) AS bucketed_accuracy,
    CASE WHEN n_priced = n_counted THEN total_cost END AS cost
FROM units
