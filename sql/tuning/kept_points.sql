-- The operating points to store. A very long curve is thinned evenly, and keeps its chosen point.
-- Grain: pair, threshold.
INSERT INTO pair_threshold_curve BY NAME
SELECT
    curve.* EXCLUDE (merit),
    'validation' AS split,
    coalesce(curve.threshold = choices.chosen, FALSE) AS is_chosen
FROM curve
INNER JOIN choices ON curve.pair = choices.pair
QUALIFY
    is_chosen OR curve.threshold = choices.lowest
    OR (row_number() OVER (PARTITION BY curve.pair ORDER BY curve.threshold DESC) - 1)
    % ceil(count(*) OVER (PARTITION BY curve.pair) / {{ most }}) = 0
