-- The past of each scorecard on the leaderboard, for as long as the rubric meant what it does now.
-- Grain: model_version, publication.
SELECT history.* FROM {{ source('history') }}
SEMI JOIN {{ source('latest_leaderboard') }} USING (model_version, reference_version, split, weighting)
WHERE history.rubric_sha256 = (SELECT rubric.sha256 FROM {{ source('rubric') }})
