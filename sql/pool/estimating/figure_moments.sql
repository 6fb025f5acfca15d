-- The variance (v) and third cumulant (k) of the total of y - r x, as polynomials in r - value.
-- With `is_general`, they are of the process behind the pool: the pool is then a sample too, so its own scatter
-- stays however much of it is labelled. That part is `floor_variance`.
-- Grain: figure, direction.
WITH residuals AS (
    SELECT
        figure,
        direction,
        fraction,
        units.x - mean_x * size AS x,
        units.y - mean_y * size AS y,
        correction AS squares,
        1 AS cubes,
        0 AS between_strata
    FROM {{ ref('unit_terms') }} AS units
    INNER JOIN {{ ref('stratum_means') }} USING (figure, direction, stratum)
    UNION ALL
    SELECT
        figure,
        direction,
        fraction,
        -mean_x,
        -mean_y,
        correction * other_s2,
        other_s3,
        fraction * s2
    FROM {{ ref('stratum_means') }}
),

scaled AS (
    SELECT
        figure,
        direction,
        x,
        y - value * x AS e,
        fraction * squares + between_strata AS of_pool,
        {% if is_general %}
            squares + between_strata AS v,
            2 * cubes AS k
        {% else %}
            (1 - fraction) * squares AS v,
            2 * (1 - fraction) ** 2 * cubes AS k
        {% endif %}
    FROM residuals
    INNER JOIN {{ ref('pool_figures') }} USING (figure)
)

SELECT
    figure,
    direction,
    [fsum(v * e * e), fsum(-2 * v * e * x), fsum(v * x * x), 0] AS variance,
    [fsum(k * e * e * e), fsum(-3 * k * e * e * x), fsum(3 * k * e * x * x), fsum(-k * x * x * x)] AS cumulant,
    fsum(of_pool * e * e) AS floor_variance
FROM scaled
GROUP BY figure, direction
