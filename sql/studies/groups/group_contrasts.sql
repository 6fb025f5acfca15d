-- Pairs of groups, with the cluster-robust variance of their difference; a unit may lie in both.
-- Declared groups are paired with their neighbours. Others are all paired, the lower score as harder.
-- Grain: grouped_by, easier_group, harder_group.
{{ config(materialized='table') }}
WITH totals AS (
    SELECT
        grouped_by,
        name,
        position IS NOT NULL AS is_declared,
        fsum(x) AS weight,
        fsum(y) / fsum(x) AS accuracy,
        sum(n_items)::BIGINT AS n_items,
        count(*) AS n_units,
        row_number() OVER (PARTITION BY grouped_by ORDER BY position ASC, fsum(y) / fsum(x) DESC, name ASC) AS place,
        -- As if one more unit were all right and one all wrong, so that a few units settle little.
        (accuracy ** 2 + (1 - accuracy) ** 2) / (count(*) + 2) ** 2 AS guard
    FROM {{ ref('unit_hits') }}
    GROUP BY grouped_by, name, position
),

compared_groups AS (
    SELECT
        easier.grouped_by,
        easier.is_declared,
        easier.name AS easier_group,
        harder.name AS harder_group,
        easier.accuracy AS easier_accuracy,
        harder.accuracy AS harder_accuracy,
        easier.n_items + harder.n_items AS n_items,
        easier.guard + harder.guard AS guard,
        least(easier.n_units, harder.n_units) - 1 AS degrees,
        if(easier.is_declared, 1, count(*) OVER (PARTITION BY easier.grouped_by)) AS n_comparisons
    FROM totals AS easier
    INNER JOIN totals AS harder ON easier.grouped_by = harder.grouped_by AND easier.place < harder.place
    WHERE NOT easier.is_declared OR harder.place = easier.place + 1
),

residuals AS (
    SELECT
        compared_groups.grouped_by,
        easier_group,
        harder_group,
        fsum(if(name = harder_group, 1, -1) * (y - accuracy * x) / weight) AS residual
    FROM {{ ref('unit_hits') }}
    INNER JOIN totals USING (grouped_by, name)
    INNER JOIN compared_groups
        ON totals.grouped_by = compared_groups.grouped_by AND name IN (easier_group, harder_group)
    GROUP BY compared_groups.grouped_by, easier_group, harder_group, unit
),

spreads AS (
    SELECT
        grouped_by,
        easier_group,
        harder_group,
        count(*) AS n_units,
        fsum(residual ** 2) * ratio(count(*), count(*) - 1) AS variance
    FROM residuals
    GROUP BY grouped_by, easier_group, harder_group
)

SELECT *
FROM compared_groups
INNER JOIN spreads USING (grouped_by, easier_group, harder_group)
