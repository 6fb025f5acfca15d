-- What each sampled unit brings to each figure, on the way to its upper (1) and its lower end (-1).
-- A skipped row takes the label that moves the figure furthest that way.
-- Grain: figure, direction, unit; where it brings anything.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import x_of, y_of %}
WITH options AS (
    SELECT
        figures.figure,
        own.stratum,
        own.unit,
        own.unit_expansion,
        own.answers,
        own.reference,
        own.multiplier,
        -- A little off 0 and 1, where a row that joins the divisor would seem to change nothing.
        if(figures.value = 0, 1e-9, figures.value * (1 - 1e-9)) AS about,
        own.expansion * {{ x_of() }} AS x,
        own.expansion * {{ y_of('coalesce(own.multiplier, cells.greatest_multiplier)') }} AS y
    FROM {{ ref('cell_rows') }} AS own
    INNER JOIN {{ ref('pool_cells') }} AS cells ON own.cell = cells.cell
    INNER JOIN {{ ref('sampled_terms') }} AS terms
        ON own.answers = terms.answers AND own.reference IS NOT DISTINCT FROM terms.reference
    INNER JOIN (SELECT * EXCLUDE (is_cost) FROM {{ ref('pool_figures') }}) AS figures
        ON own.cell = figures.cell AND terms.formula = figures.formula AND terms.class = figures.class
),

directed AS (
    SELECT
        *,
        unnest([-1, 1]) AS direction
    FROM options
),

chosen AS (
    SELECT * FROM directed
    WHERE reference IS NOT NULL AND x != 0
    UNION ALL
    SELECT * FROM directed
    WHERE reference IS NULL
    QUALIFY row_number() OVER (
        PARTITION BY figure, direction, unit, answers, multiplier ORDER BY direction * (y - about * x) DESC, x DESC
    ) = 1
)

SELECT
    figure,
    direction,
    stratum,
    any_value(unit_expansion) AS size,
    fsum(x) AS x,
    fsum(y) AS y
FROM chosen
GROUP BY figure, direction, stratum, unit
