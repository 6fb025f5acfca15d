-- Every scorecard, in the order in which the page finds room for them: the models that were asked for,
-- then the latest references, the most held-out split and the best rank.
-- Grain: card.
{{ config(materialized='table') }}
WITH places AS (
    SELECT * FROM {{ source('rankings') }}
    WHERE metric = ranked_by AND weighting = (SELECT rubric.headline_weighting FROM {{ source('rubric') }})
)

SELECT
    scorecard.*,
    places.rank,
    places.ranked_by,
    places.differs_from_leader,
    places.is_complete,
    coalesce(places.is_leader, FALSE) AS is_leader,
    coalesce(revisions.is_promoted, FALSE) AS is_promoted,
    list_contains([{{ names | map('literal') | join(', ') }}]::VARCHAR[], scorecard.model_version) AS is_asked_for,
    dense_rank() OVER (
        ORDER BY
            reference_versions.is_latest DESC, reference_versions.ordinal DESC,
            list_position(['test', 'validation', 'dev'], scorecard.split) ASC
    ) AS scope,
    row_number() OVER (
        ORDER BY
            is_asked_for DESC, reference_versions.is_latest DESC, reference_versions.ordinal DESC,
            list_position(['test', 'validation', 'dev'], scorecard.split) ASC,
            places.is_leader DESC NULLS LAST, places.rank ASC NULLS LAST, scorecard.model_version ASC
    ) AS card
FROM {{ source('scorecard') }}
INNER JOIN {{ source('reference_versions') }} USING (reference_version)
LEFT JOIN places USING (model_version, reference_version, split)
LEFT JOIN {{ source('revisions') }} USING (model_version, revision)
