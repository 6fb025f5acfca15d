-- The order of the models under each weighting, by the metric that ranks them.
-- Grain: weighting.
SELECT
    weighting,
    list(model_version ORDER BY model_version) FILTER (rank = 1) AS firsts,
    list(rank ORDER BY model_version) AS ranks
FROM {{ source('rankings') }}
WHERE reference_version = {{ reference | literal }} AND split = {{ split | literal }} AND metric = ranked_by
GROUP BY weighting
ORDER BY weighting
