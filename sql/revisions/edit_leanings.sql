-- Of the edited items that a model answered, how many moved towards its answer. Taking away a label that
-- it got wrong counts as such a move.
-- Grain: pair.
SELECT
    earlier.pair,
    count(*) AS n_edited,
    count(*) FILTER (coalesce(later.distance, 0) < earlier.distance - 1e-9) AS n_towards
FROM {{ source('earlier_distances') }} AS earlier
LEFT JOIN {{ source('later_distances') }} AS later ON earlier.pair = later.pair AND earlier.item_id = later.item_id
GROUP BY earlier.pair
