-- A draw's strata and rounds, and how many of its labels came back.
-- Grain: one row.
SELECT
    count(DISTINCT stratum) AS n_strata,
    count(*) FILTER (is_drawn) AS n_drawn,
    count(weight) AS n_back,
    coalesce(max(round), 0) AS n_rounds
FROM {{ source('design') }}
