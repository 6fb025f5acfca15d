-- As `disagreements`, for each label's own yes or no. Most units have nobody who gave a label or left it undecided.
-- Those differ only in their size, so `n_alike` of them share a row, and nothing grows as items times labels.
-- Grain: field, and a unit or a size of unit.
{{ config(materialized='table') }}
WITH judged AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY item_id) AS n_judges
    FROM {{ ref('annotated_sets') }}
    WHERE is_label(code)
    QUALIFY n_judges > 1
),

units AS (
    SELECT
        unit,
        count(DISTINCT item_id) AS n_items,
        count(*) AS n_judgments
    FROM judged
    GROUP BY unit
),

mentions AS (
    SELECT
        item_id,
        unit,
        n_judges,
        unnest(labels || undecided_labels) AS label,
        list_contains(labels, label) AS is_yes
    FROM judged
),

by_item AS (
    SELECT
        label,
        unit,
        n_judges,
        n_judges - count_if(NOT is_yes) AS m,
        count_if(is_yes) AS yes
    FROM mentions
    GROUP BY label, unit, item_id, n_judges
),

mentioned AS (
    SELECT
        by_item.label,
        units.n_items AS all_items,
        units.n_judgments AS all_judgments,
        units.n_items - count_if(m < 2) AS n_items,
        units.n_judgments - sum(n_judges - if(m < 2, 0, m)) AS n_judgments,
        sum(if(m < 2, 0, yes)) AS n_yes,
        fsum(if(m < 2, 0, 2 * yes * (m - yes) / (m - 1))) AS observed,
        fsum(if(m < 2, 0, 2 * yes * (m - yes) / (m * (m - 1)))) AS differing
    FROM by_item
    INNER JOIN units ON by_item.unit = units.unit
    GROUP BY by_item.label, units.unit, units.n_items, units.n_judgments
),

sizes AS (
    SELECT
        n_items AS all_items,
        n_judgments AS all_judgments,
        count(*) AS n_units
    FROM units
    GROUP BY ALL
),

parts AS (
    SELECT
        * EXCLUDE (all_items, all_judgments),
        1 AS n_alike
    FROM mentioned
    UNION ALL
    SELECT
        labels.code AS label,
        sizes.all_items AS n_items,
        sizes.all_judgments AS n_judgments,
        0 AS n_yes,
        0 AS observed,
        0 AS differing,
        sizes.n_units - count(mentioned.label) AS n_alike
    FROM sizes
    CROSS JOIN {{ source('labels') }}
    LEFT JOIN mentioned
        ON
            labels.code = mentioned.label AND sizes.all_items = mentioned.all_items
            AND sizes.all_judgments = mentioned.all_judgments
    GROUP BY labels.code, sizes.all_items, sizes.all_judgments, sizes.n_units
),

totalled AS (
    SELECT
        *,
        sum(n_alike * n_judgments) OVER (PARTITION BY label) AS n,
        sum(n_yes) OVER (PARTITION BY label) AS all_yes
    FROM parts
    WHERE n_alike > 0 AND n_items > 0
)

SELECT
    'label:' || code_names.name AS field,
    n_alike,
    n,
    (all_yes > 0)::INTEGER + (all_yes < n)::INTEGER AS n_values,
    1 AS farthest,
    n_items,
    n_judgments,
    n_items - differing AS agreeing,
    observed,
    n_yes * (n - all_yes) + (n_judgments - n_yes) * all_yes AS to_all,
    2 * n_yes * (n_judgments - n_yes) AS to_own
FROM totalled
INNER JOIN {{ source('code_names') }} ON totalled.label = code_names.code
