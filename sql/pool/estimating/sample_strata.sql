-- Each stratum beside its sample. s1 to s3 are sums of powers of the sampled units' expanded sizes.
-- `fraction` is the least chance that a row had of being sampled. An unsampled row would have had a weight
-- of about `row_weight`, in a unit of about `unit_size` rows.
-- Grain: method, pair, split, stratum.
{{ config(materialized='table') }}
WITH pools AS (
    SELECT
        method,
        pair,
        split,
        if(methods.method = 'corrected', stratum, 0) AS stratum,
        sum(n_units) AS n_units,
        fsum(n_rows) AS n_rows,
        fsum(size_squares) AS size_squares
    FROM {{ ref('pool_strata') }}
    CROSS JOIN (VALUES ('corrected'), ('labels_only')) AS methods (method)
    GROUP BY ALL
),

units AS (
    SELECT
        method,
        pair,
        split,
        stratum,
        fsum(expansion) AS size,
        fsum(expansion ** 2 / share) AS squares,
        max(expansion / share) AS heaviest,
        fsum(share) AS n_rows
    FROM {{ ref('expanded_rows') }}
    GROUP BY method, pair, split, stratum, unit
),

samples AS (
    SELECT
        method,
        pair,
        split,
        stratum,
        count(*) AS n_units,
        fsum(size) AS s1,
        fsum(size ** 2) AS s2,
        fsum(size ** 3) AS s3,
        ratio(fsum(squares), s1) AS row_weight,
        ratio(s1 / fsum(units.n_rows), max(heaviest)) AS evenness,
        fsum(units.n_rows) AS n_rows
    FROM units
    GROUP BY method, pair, split, stratum
)

SELECT
    samples.* EXCLUDE (evenness),
    if(
        samples.n_rows > pools.n_rows - 1e-6,
        1,
        least(samples.n_units / pools.n_units, samples.n_rows / pools.n_rows) * samples.evenness
    ) AS fraction,
    coalesce(ratio(samples.n_units, samples.n_units - 1), 1) AS correction,
    pools.size_squares / pools.n_rows AS unit_size
FROM samples
INNER JOIN pools USING (method, pair, split, stratum)
