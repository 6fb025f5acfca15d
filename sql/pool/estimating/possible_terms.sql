-- All that a row of each stratum could bring to each figure, given the answers that the stratum's rows have.
-- Where two models agree, no label can tell them apart.
-- Grain: figure, stratum, and the terms.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import x_of, y_of %}
WITH of_means AS (
    SELECT DISTINCT * EXCLUDE (reference) FROM {{ ref('case_terms') }}
),

said AS (
    SELECT
        cuts.cut,
        cuts.stratum,
        said.* EXCLUDE (answers),
        count(*) AS n_answers
    FROM {{ ref('pool_cuts') }} AS cuts
    INNER JOIN {{ ref('said_classes') }} AS said ON cuts.answers = said.answers
    SEMI JOIN {{ source('wanted_classes') }} AS wanted ON said.class = wanted.class
    GROUP BY ALL
),

unsaid AS (
    SELECT
        cut,
        stratum,
        class,
        TRUE AS is_kept,
        FALSE AS is_said_a,
        FALSE AS is_said_b
    FROM (SELECT
        cut,
        stratum,
        count(*) AS n_all
    FROM {{ ref('pool_cuts') }}
    GROUP BY cut, stratum) AS strata
    CROSS JOIN {{ source('wanted_classes') }}
    LEFT JOIN said USING (cut, stratum, class)
    GROUP BY cut, stratum, class, n_all
    HAVING coalesce(sum(n_answers), 0) < n_all
),

possible AS (
    SELECT
        cut,
        stratum,
        formula,
        -1 AS class,
        x_a,
        y_a,
        x_b,
        y_b
    FROM {{ ref('pool_cuts') }}
    INNER JOIN of_means USING (answers)
    UNION
    SELECT
        cut,
        stratum,
        formula,
        class,
        x_a,
        y_a,
        x_b,
        y_b
    FROM (
        SELECT * EXCLUDE (n_answers) FROM said
        UNION ALL BY NAME
        SELECT * FROM unsaid
    ) AS patterns
    INNER JOIN {{ ref('pattern_terms') }} USING (is_kept, is_said_a, is_said_b)
)

SELECT DISTINCT
    figure,
    if(cells.method = 'corrected', stratum, 0) AS stratum,
    cells.overlap,
    cells.weight * {{ x_of() }} AS x,
    cells.weight * {{ y_of('cells.multiplier') }} AS y,
    if(is_cost, cells.greatest_multiplier, 1) AS scale,
    ratio(y_a, x_a) AS own_a,
    ratio(y_b, x_b) AS own_b
FROM possible
INNER JOIN {{ ref('pool_cells') }} AS cells USING (cut)
INNER JOIN {{ ref('pool_figures') }} USING (cell, formula, class)
