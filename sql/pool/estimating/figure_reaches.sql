-- How far each figure could go at all (`bound`), and how far one unseen unit could move the total of y - r x
-- that way: at r = value (`near`), and at r = bound (`far`). In between it is at most the line through those.
-- Grain: figure, direction.
WITH ranges AS (
    SELECT
        figure,
        any_value(scale) AS scale,
        max(own_b) AS most_b,
        least(0, min(own_b)) AS least_b,
        coalesce(max(own_a), 0) AS most_a,
        least(0, min(own_a)) AS least_a
    FROM {{ ref('possible_terms') }}
    GROUP BY figure
),

gaps AS (
    SELECT
        figure,
        direction,
        value,
        ranges.scale * if(direction = 1, most_b - least_a, least_b - most_a) AS bound,
        direction * overlap * unit_expansion * {{ '1' if is_general else '(1 - fraction)' }} AS reach,
        reach * (possible.x - mean_x) AS x,
        reach * (possible.y - mean_y) AS y
    FROM {{ ref('possible_terms') }} AS possible
    INNER JOIN {{ ref('stratum_means') }} USING (figure, stratum)
    INNER JOIN ranges USING (figure)
    INNER JOIN {{ ref('pool_figures') }} USING (figure)
)

SELECT
    figure,
    direction,
    bound,
    greatest(0, max(y - value * x)) AS near,
    greatest(0, max(y - bound * x)) AS far
FROM gaps
GROUP BY figure, direction, bound
