-- The models in order, each with its own headline figures under one weighting.
-- Grain: model_version.
WITH ranks AS (
    SELECT * FROM rankings
    WHERE reference_version = {{ reference | literal }} AND split = {{ split | literal }}
),

figures AS (
    SELECT
        metrics.model_version,
        {% for name in names %}
            {% for suffix, column in [('', 'value'), ('_low', 'ci_low'), ('_high', 'ci_high')] %}
                any_value(metrics.{{ column }}) FILTER (ranks.metric = {{ name | literal }})
                    AS {{ (name ~ suffix) | identifier }},
            {% endfor %}
        {% endfor %}
        any_value(metrics.status) AS status
    FROM ranks
    INNER JOIN metrics
        ON
            ranks.model_version = metrics.model_version AND ranks.reference_version = metrics.reference_version
            AND ranks.split = metrics.split AND ranks.weighting = metrics.weighting AND ranks.class = metrics.class
            AND metrics.metric IN (ranks.metric, 'bucket_' || ranks.metric)
    -- A bucket may have the name of its only label, and then the same figures.
    WHERE ranks.weighting = {{ weighting | literal }} AND metrics.slice = '(all)'
    GROUP BY metrics.model_version
)

SELECT
    ranks.rank,
    ranks.model_version,
    ranks.reference_version,
    ranks.split,
    ranks.weighting,
    ranks.ranked_by,
    ranks.is_leader,
    ranks.differs_from_leader,
    models.is_promoted,
    scorecard.n_items,
    figures.* EXCLUDE (model_version)
FROM ranks
INNER JOIN figures ON ranks.model_version = figures.model_version
INNER JOIN models ON ranks.model_version = models.model_version
INNER JOIN scorecard
    ON
        ranks.model_version = scorecard.model_version AND ranks.reference_version = scorecard.reference_version
        AND ranks.split = scorecard.split
WHERE ranks.weighting = {{ weighting | literal }} AND ranks.metric = ranks.ranked_by
ORDER BY ranks.rank ASC NULLS LAST, ranks.is_leader DESC, ranks.model_version ASC
