-- How large a table of scored items is, and its largest unit.
-- Grain: one row.
WITH units AS (
    SELECT
        count(*) AS n_rows,
        min(share) AS least_share
    FROM {{ relation }}
    GROUP BY pair{% if has_unit %}, hash(unit){% endif %}
)

SELECT
    coalesce(sum(n_rows), 0) AS n_rows,
    coalesce(max(n_rows), 0) AS largest_unit,
    min(least_share) < 1 AS has_trials
FROM units
