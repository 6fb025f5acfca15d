-- The value of each mean over items, and its size if the items were independent.
-- Where an item has several parts, that size counts parts, and allows for how alike those of one item are.
-- Grain: cell, side, formula; where some item counts.
{{ config(materialized='table') }}
WITH marks AS (
    SELECT
        cell,
        mark,
        fsum(COLUMNS(['weight', 'weight2', 'n_items', 'm1', 'm2']))
    FROM {{ ref('kind_totals') }}
    WHERE n_items > 0
    GROUP BY cell, mark
),

summed AS (
    SELECT
        cell,
        side,
        formula,
        position,
        term,
        is_constant,
        fsum(x * marks.weight) AS weight,
        {% for name, value in {
            'mean': 'y * if(is_cost, m1, marks.weight)',
            'mean_square': 'greatest(y * y / x, abs(y) * extent) * if(is_cost, m2, marks.weight)',
            'item_square': 'y * y / x * if(is_cost, m2, marks.weight)',
        }.items() %}
            fsum({{ value }}) / fsum(x * marks.weight) AS {{ name }},
        {% endfor %}
        fsum(x * x * marks.weight2) AS by_item,
        fsum(x * x / parts * marks.weight2) AS by_part,
        sum(marks.n_items) AS n_items,
        bool_or(is_unequal) AS is_unequal
    FROM marks
    INNER JOIN {{ ref('mean_terms') }} USING (mark)
    GROUP BY cell, side, formula, position, term, is_constant
)

SELECT
    * EXCLUDE (item_square, by_item, by_part),
    greatest(by_part, by_item * if(
        mean_square - mean ** 2 > 1e-12 * mean_square, (item_square - mean ** 2) / (mean_square - mean ** 2), 0
    )) AS weight2
FROM summed
