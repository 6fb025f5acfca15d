-- The scorecards of the latest references' most held-out split, each with its rank. One that was scored
-- under a rubric that meant something else is left out. The other `latest_` tables take their scope from here.
-- Grain: model_version.
WITH outdated AS (
    SELECT
        history.model_version,
        history.reference_version
    FROM {{ source('history') }}
    GROUP BY history.model_version, history.reference_version
    HAVING arg_max(history.rubric_sha256, history.publication) != (SELECT rubric.sha256 FROM {{ source('rubric') }})
),

latest AS (
    SELECT arg_max(reference_version, (is_latest, ordinal)) AS reference_version
    FROM {{ source('reference_versions') }}
),

cards AS (
    SELECT scorecard.* FROM {{ source('scorecard') }}
    ANTI JOIN outdated USING (model_version, reference_version)
    SEMI JOIN latest USING (reference_version)
    QUALIFY dense_rank() OVER (ORDER BY list_position(['test', 'validation', 'dev'], scorecard.split)) = 1
),

ranks AS (
    SELECT rankings.* FROM {{ source('rankings') }}
    SEMI JOIN cards USING (reference_version, split, weighting)
    WHERE rankings.metric = rankings.ranked_by
),

ranking AS (
    SELECT
        any_value(ranked_by) AS ranked_by,
        any_value(class) AS class,
        bool_or(status = 'stale') AS is_stale
    FROM ranks
),

-- A bucket may have the name of its only label, and then the same figures.
figures AS (
    SELECT
        metrics.model_version,
        any_value(metrics.value) AS value,
        any_value(metrics.ci_low) AS ci_low,
        any_value(metrics.ci_high) AS ci_high
    FROM {{ source('metrics') }}
    SEMI JOIN cards USING (model_version, reference_version, split, weighting)
    INNER JOIN ranking
        ON metrics.class = ranking.class AND metrics.metric IN (ranking.ranked_by, 'bucket_' || ranking.ranked_by)
    WHERE metrics.slice = '(all)'
    GROUP BY metrics.model_version
)

SELECT
    cards.* EXCLUDE (status),
    if(ranking.is_stale, NULL, ranks.rank) AS rank,
    if(ranking.is_stale, NULL, ranks.differs_from_leader) AS differs_from_leader,
    ranks.is_complete,
    ranking.ranked_by,
    figures.value,
    figures.ci_low,
    figures.ci_high,
    coalesce(ranks.is_leader AND NOT ranking.is_stale, FALSE) AS is_leader,
    coalesce(revisions.is_promoted, FALSE) AS is_promoted,
    if(ranking.is_stale, 'stale', cards.status) AS status
FROM cards
CROSS JOIN ranking
LEFT JOIN ranks ON cards.model_version = ranks.model_version
LEFT JOIN figures ON cards.model_version = figures.model_version
LEFT JOIN {{ source('revisions') }}
    ON cards.model_version = revisions.model_version AND cards.revision = revisions.revision
