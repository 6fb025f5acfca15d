-- Each label's counts and figures side by side, for each scorecard on the leaderboard.
-- Grain: model_version, label.
WITH figures AS (
    SELECT
        metrics.model_version,
        metrics.class,
        {% for name in names %}
            {% for suffix, column in [('', 'value'), ('_low', 'ci_low'), ('_high', 'ci_high')] %}
                any_value(metrics.{{ column }}) FILTER (metrics.metric = {{ name | literal }})
                    AS {{ (name ~ suffix) | identifier }},
            {% endfor %}
        {% endfor %}
        any_value(metrics.n_items) FILTER (metrics.metric = 'recall') AS n_items
    FROM {{ source('metrics') }}
    SEMI JOIN {{ source('latest_leaderboard') }} USING (model_version, reference_version, split, weighting)
    WHERE metrics.slice = '(all)'
    GROUP BY metrics.model_version, metrics.class
)

SELECT
    counts.*,
    figures.* EXCLUDE (model_version, class, n_items),
    counts.class AS label,
    scorecard.status,
    coalesce(figures.n_items, 0) AS n_items
FROM {{ source('class_counts') }} AS counts
SEMI JOIN {{ source('latest_leaderboard') }} USING (model_version, reference_version, split, weighting)
INNER JOIN {{ source('scorecard') }} USING (model_version, reference_version, split)
LEFT JOIN figures USING (model_version, class)
WHERE counts.slice = '(all)' AND counts.level = 'label'
