-- What a draw's labels stand for, and how many of them came back.
-- Grain: one row.
SELECT
    count(*) AS n_covered,
    count(DISTINCT stratum) AS n_strata,
    count(*) FILTER (is_drawn) AS n_drawn,
    count(weight) AS n_back,
    coalesce(max(round), 0) AS n_rounds
FROM {{ source('design') }}
