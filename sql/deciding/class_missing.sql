-- The share of some classes' items that have no prediction.
-- Grain: split, weighting, slice, slice_value, class.
SELECT
    stored.split,
    stored.weighting,
    stored.slice,
    stored.slice_value,
    'missing_rate' AS metric,
    members.class,
    ratio(fsum(if(stored.outcome = 'missing', stored.weight, 0)), fsum(stored.weight)) AS value
FROM {{ stored }} AS stored
INNER JOIN gated_classes AS members ON stored.reference = members.label
GROUP BY stored.split, stored.weighting, stored.slice, stored.slice_value, members.class
