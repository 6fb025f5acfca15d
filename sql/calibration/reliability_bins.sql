-- The reliability diagram: what was stated against what happened. A bin with no items has no row.
-- Grain: pair, split, weighting, bin.
{% from 'templates/weighted_means.sql' import rates_of_units %}
WITH whole_sets AS (
    SELECT * FROM {{ ref('cells') }}
    INNER JOIN {{ ref('score_bases') }} USING (pair)
    WHERE slice = '(all)' AND is_probability
),

units AS (
    SELECT
        cell,
        bin AS class,
        fsum(w) AS x,
        fsum(if(hit, w, 0)) AS y,
        fsum(w * probability) AS stated,
        fsum(w * w / countable(share)) AS weight2,
        sum(countable(share)) AS n_items,
        bool_or(hit) AS has_high,
        bool_or(NOT hit) AS has_low
    FROM {{ ref('forecasts') }}
    SEMI JOIN whole_sets USING (cell)
    GROUP BY cell, bin, unit
),

stated AS (
    SELECT
        cell,
        class,
        fsum(stated) / fsum(x) AS mean_stated
    FROM units
    GROUP BY cell, class
),

observed AS (
    {{ rates_of_units('units') }}
)

SELECT
    whole_sets.pair,
    whole_sets.split,
    whole_sets.weighting,
    whole_sets.basis,
    class AS bin,
    (class - 1) / 10 AS bin_low,
    class / 10 AS bin_high,
    observed.n_items,
    observed.n_units,
    observed.weight,
    stated.mean_stated,
    observed.mean AS observed_rate,
    observed.ci_low,
    observed.ci_high
FROM stated
INNER JOIN observed USING (cell, class)
INNER JOIN whole_sets USING (cell)
