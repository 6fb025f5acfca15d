-- Each unit's part in Krippendorff's sums, over items with at least two judgments. Two values lie
-- 0 or 1 apart if nominal, and else by their squared difference, of mid-ranks if ordinal.
-- `observed` sums the distances within items; `to_all` and `to_own` sum those from the unit's
-- judgments to all judgments, and to its own.
-- Grain: field, unit.
{{ config(materialized='table') }}
WITH pairable AS (
    SELECT
        judged.*,
        field_levels.level
    FROM {{ ref('annotator_judgments') }} AS judged
    INNER JOIN {{ source('field_levels') }} AS field_levels USING (field)
    WHERE judged.value IS NOT NULL AND (field_levels.level = 'nominal' OR judged.place IS NOT NULL)
    QUALIFY count(*) OVER (PARTITION BY field, judged.item_id) > 1
),

counted AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY field) AS n,
        count(*) OVER (PARTITION BY field, value) AS alike,
        count(*) OVER (PARTITION BY field, unit, value) AS alike_in_unit,
        count(*) OVER (PARTITION BY field, item_id, value) AS alike_in_item,
        if(level = 'ordinal', rank() OVER (PARTITION BY field ORDER BY place) + alike / 2, place) AS raw_x
    FROM pairable
),

centres AS (
    SELECT
        field,
        fsum(raw_x) / count(*) AS centre,
        count(DISTINCT value) AS n_values,
        coalesce((max(raw_x) - min(raw_x)) ** 2, 1) AS farthest
    FROM counted
    GROUP BY field
),

by_item AS (
    SELECT
        field,
        unit,
        level,
        n,
        n_values,
        farthest,
        count(*) AS m,
        fsum(raw_x - centre) AS x,
        fsum((raw_x - centre) ** 2) AS xx,
        sum(alike) AS all_matches,
        sum(alike_in_unit) AS unit_matches,
        sum(alike_in_item) AS item_matches
    FROM counted
    INNER JOIN centres USING (field)
    GROUP BY field, unit, item_id, level, n, n_values, farthest
),

by_unit AS (
    SELECT
        field,
        unit,
        level,
        n,
        n_values,
        farthest,
        count(*) AS n_items,
        sum(m) AS n_judgments,
        fsum(x) AS unit_x,
        fsum(xx) AS unit_xx,
        sum(all_matches) AS n_all_matches,
        sum(unit_matches) AS n_unit_matches,
        fsum((item_matches - m) / (m * (m - 1))) AS agreeing,
        fsum(if(level = 'nominal' OR item_matches = m * m, m * m - item_matches, 2 * (m * xx - x * x)) / (m - 1))
            AS observed
    FROM by_item
    GROUP BY field, unit, level, n, n_values, farthest
),

spreads AS (
    SELECT
        field,
        fsum(unit_xx) AS squares
    FROM by_unit
    GROUP BY field
)

SELECT
    by_unit.*,
    1 AS n_alike,
    if(level = 'nominal', n_judgments * n - n_all_matches, n * unit_xx + n_judgments * squares) AS to_all,
    if(level = 'nominal', n_judgments ** 2 - n_unit_matches, 2 * (n_judgments * unit_xx - unit_x ** 2)) AS to_own
FROM by_unit
INNER JOIN spreads USING (field)
