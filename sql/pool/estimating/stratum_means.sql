-- Each figure's terms for one unit of expansion, in every stratum that has rows in its cut.
-- `other_s2` and `other_s3` are of the sampled units that bring nothing.
-- Grain: figure, direction, stratum.
{{ config(materialized='table') }}
WITH summed AS (
    SELECT
        figure,
        direction,
        stratum,
        fsum(x) AS x,
        fsum(y) AS y,
        fsum(size ** 2) AS s2,
        fsum(size ** 3) AS s3
    FROM {{ ref('unit_terms') }}
    GROUP BY figure, direction, stratum
),

present AS (
    SELECT DISTINCT
        cells.cell,
        cells.method,
        cells.pair,
        cells.split,
        if(cells.method = 'corrected', cuts.stratum, 0) AS stratum
    FROM {{ ref('pool_cells') }} AS cells
    INNER JOIN {{ ref('pool_cuts') }} AS cuts ON cells.cut = cuts.cut
)

SELECT
    figure,
    directions.direction,
    stratum,
    strata.fraction,
    strata.correction,
    strata.s2,
    strata.row_weight * strata.unit_size AS unit_expansion,
    coalesce(summed.x, 0) AS total_x,
    coalesce(summed.y, 0) AS total_y,
    coalesce(ratio(total_x, strata.s1), 0) AS mean_x,
    coalesce(ratio(total_y, strata.s1), 0) AS mean_y,
    greatest(0, strata.s2 - coalesce(summed.s2, 0)) AS other_s2,
    greatest(0, strata.s3 - coalesce(summed.s3, 0)) AS other_s3
FROM {{ ref('pool_figures') }}
CROSS JOIN (VALUES (-1), (1)) AS directions (direction)
INNER JOIN present USING (cell)
INNER JOIN {{ ref('sample_strata') }} AS strata USING (method, pair, split, stratum)
LEFT JOIN summed USING (figure, direction, stratum)
