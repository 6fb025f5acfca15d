-- The confusion matrix of each scorecard on the leaderboard, with no slices.
-- Grain: model_version, reference, predicted.
SELECT
    confusion.*,
    scorecard.status
FROM {{ source('confusion') }}
SEMI JOIN {{ source('latest_leaderboard') }} USING (model_version, reference_version, split, weighting)
INNER JOIN {{ source('scorecard') }} USING (model_version, reference_version, split)
WHERE confusion.slice = '(all)'
