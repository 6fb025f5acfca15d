-- Each figure of each cell, with its interval. `floor_error` is the standard error that would be left with
-- every row labelled, and `skip_margin` is how far the skipped rows could move the figure either way.
-- Grain: method, pair, split, weighting, slice, slice_value, metric, class.
{{ config(materialized='table') }}
WITH ends AS (
    SELECT
        figure,
        min(ends_at) FILTER (direction = -1) AS low,
        max(ends_at) FILTER (direction = 1) AS high,
        (max(shifted) - min(shifted)) / 2 AS skip_margin,
        sqrt(avg(variance)) AS total_error,
        sqrt(avg(floor_variance)) AS total_floor
    FROM {{ ref('figure_ends') }}
    GROUP BY figure
)

SELECT
    cells.method,
    cells.pair,
    cells.split,
    cells.weighting,
    cuts.slice,
    cuts.slice_value,
    if(classes.level = 'bucket' AND figures.formula != 'share', 'bucket_', '') || figures.formula AS metric,
    coalesce(classes.name, '(all)') AS class,
    classes.level,
    figures.value,
    least(figures.value, ends.low) AS ci_low,
    greatest(figures.value, ends.high) AS ci_high,
    ends.total_error / figures.divisor AS std_error,
    ends.total_floor / figures.divisor AS floor_error,
    ends.skip_margin,
    cells.n_labelled,
    cells.n_units,
    cells.n_skipped
FROM {{ ref('pool_figures') }} AS figures
INNER JOIN ends ON figures.figure = ends.figure
INNER JOIN {{ ref('pool_cells') }} AS cells ON figures.cell = cells.cell
INNER JOIN (SELECT DISTINCT
    cut,
    slice,
    slice_value
FROM {{ ref('pool_cuts') }}) AS cuts ON cells.cut = cuts.cut
LEFT JOIN {{ source('classes') }} ON figures.class = classes.class
