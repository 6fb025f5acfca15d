-- The operating points to store. A very long curve is thinned evenly, and keeps its chosen point.
-- For a pinned threshold, that is the point at which it works.
-- Grain: pair, threshold.
WITH marked AS (
    SELECT
        points.* EXCLUDE (merit),
        best.lowest,
        if(
            pins.threshold IS NULL,
            best.chosen,
            min(points.threshold) FILTER (points.threshold >= pins.threshold) OVER (PARTITION BY points.pair)
        ) AS chosen
    FROM {{ ref('operating_points') }} AS points
    INNER JOIN {{ ref('best_points') }} AS best ON points.pair = best.pair
    LEFT JOIN {{ source('pinned_thresholds') }} AS pins ON points.pair = pins.pair
)

SELECT
    * EXCLUDE (lowest, chosen),
    'validation' AS split,
    coalesce(threshold = chosen, FALSE) AS is_chosen
FROM marked
QUALIFY
    is_chosen OR threshold = lowest
    OR (row_number() OVER (PARTITION BY pair ORDER BY threshold DESC) - 1)
    % ceil(count(*) OVER (PARTITION BY pair) / {{ most }}) = 0
