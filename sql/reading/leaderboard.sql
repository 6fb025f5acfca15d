-- The models in order, each with its own headline figures under one weighting. A model whose result
-- is stale has no rank, and one that was scored under a rubric that meant something else has no row.
-- Grain: model_version.
WITH ranks AS (
    SELECT * FROM {{ source('rankings') }}
    WHERE
        reference_version = {{ reference | literal }} AND split = {{ split | literal }}
        AND weighting = {{ weighting | literal }}
),

ranked AS (
    SELECT DISTINCT
        metric,
        class,
        ranked_by,
        status
    FROM ranks
),

outdated AS (
    SELECT model_version FROM {{ source('history') }}
    WHERE reference_version = {{ reference | literal }}
    GROUP BY model_version
    HAVING arg_max(rubric_sha256, publication) != (SELECT rubric.sha256 FROM {{ source('rubric') }})
),

figures AS (
    SELECT
        metrics.model_version,
        {% for name in names %}
            {% for suffix, column in [('', 'value'), ('_low', 'ci_low'), ('_high', 'ci_high')] %}
                any_value(metrics.{{ column }}) FILTER (ranked.metric = {{ name | literal }})
                    AS {{ (name ~ suffix) | identifier }},
            {% endfor %}
        {% endfor %}
        any_value(metrics.status) AS status,
        any_value(ranked.ranked_by) AS ranked_by,
        any_value(ranked.status) AS ranking_status
    FROM {{ source('metrics') }}
    -- A bucket may have the name of its only label, and then the same figures.
    INNER JOIN ranked ON metrics.class = ranked.class AND metrics.metric IN (ranked.metric, 'bucket_' || ranked.metric)
    WHERE
        metrics.reference_version = {{ reference | literal }} AND metrics.split = {{ split | literal }}
        AND metrics.weighting = {{ weighting | literal }} AND metrics.slice = '(all)'
    GROUP BY metrics.model_version
)

SELECT
    ranks.rank,
    figures.model_version,
    scorecard.reference_version,
    scorecard.split,
    {{ weighting | literal }} AS weighting,
    figures.ranked_by,
    coalesce(ranks.is_leader, FALSE) AS is_leader,
    ranks.differs_from_leader,
    coalesce(revisions.is_promoted, FALSE) AS is_promoted,
    scorecard.n_items,
    figures.* EXCLUDE (model_version, ranked_by),
    scorecard.n_scored,
    ranks.is_complete
FROM figures
INNER JOIN {{ source('scorecard') }}
    ON
        figures.model_version = scorecard.model_version AND scorecard.reference_version = {{ reference | literal }}
        AND scorecard.split = {{ split | literal }}
LEFT JOIN {{ source('revisions') }}
    ON scorecard.model_version = revisions.model_version AND scorecard.revision = revisions.revision
LEFT JOIN ranks ON figures.model_version = ranks.model_version AND ranks.metric = ranks.ranked_by
WHERE figures.model_version NOT IN (SELECT outdated.model_version FROM outdated)
ORDER BY is_leader DESC, ranks.rank ASC NULLS LAST, figures.model_version ASC
