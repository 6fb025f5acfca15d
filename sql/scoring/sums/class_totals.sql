-- The counts of each class: weighted, with squared weights (2) and in items (n_). Outsiders are the
-- items of other classes, without the `open` ones, whose reference leaves the class undecided.
-- `slot` numbers the rows, for a quick join.
-- Grain: cell, class.
{{ config(materialized='table') }}
{% set measures = [('weight', '{}'), ('weight2', '{}2'), ('n_items', 'n_{}')] %}
WITH summed AS (
    SELECT
        {% for measure, name in measures %}
            fsum(if(is_true AND is_said, {{ measure }}, 0)) AS {{ name.format('tp') }},
            fsum(if(is_said > is_true, {{ measure }}, 0)) AS {{ name.format('fp') }},
            fsum(if(is_true > is_said, {{ measure }}, 0)) AS {{ name.format('fn') }},
            {{ 'fsum(if(is_true OR is_said, 0, ' ~ measure ~ '))' if has_undecided else 0 }}
                AS {{ name.format('open') }},
        {% endfor %}
        cell,
        class
    FROM {{ ref('counted') }}
    INNER JOIN {{ ref('kind_classes') }} USING (kind, side)
    GROUP BY cell, class
),

-- Where a class holds most of the weight, a difference of totals would be mostly rounding.
outside_majorities AS (
    SELECT
        cell,
        summed.class,
        fsum(counted.weight) AS outsiders,
        fsum(counted.weight2) AS outsiders2,
        fsum(if(own.is_said, 0, counted.weight)) AS tn
    FROM summed
    INNER JOIN {{ ref('cell_totals') }} USING (cell)
    INNER JOIN {{ ref('counted') }} USING (cell)
    LEFT JOIN {{ ref('kind_classes') }} AS own
        ON counted.kind = own.kind AND counted.side = own.side AND summed.class = own.class
    WHERE
        summed.tp + summed.fp + summed.fn + summed.open > cell_totals.weight / 2
        AND coalesce(own.is_said > own.is_true, TRUE)
    GROUP BY cell, summed.class
),

filled AS (
    SELECT
        cell_totals.*,
        class,
        coalesce(COLUMNS('^(n_)?(tp|fp|fn|open)2?$'), 0)
    FROM {{ ref('cell_totals') }}
    CROSS JOIN (SELECT DISTINCT class FROM {{ source('members') }}) AS every_class
    LEFT JOIN summed USING (cell, class)
)

SELECT
    filled.* EXCLUDE (weight, weight2, n_items, is_unpriced),
    slot_of(cell, class) AS slot,
    n_items - n_tp - n_fn - n_open AS n_outsiders,
    if(n_outsiders = 0, 0, coalesce(outside.outsiders, weight - tp - fn - open)) AS outsiders,
    if(n_outsiders = 0, 0, coalesce(outside.outsiders2, weight2 - tp2 - fn2 - open2)) AS outsiders2,
    if(n_outsiders = n_fp, 0, coalesce(outside.tn, weight - tp - fp - fn - open)) AS tn
FROM filled
LEFT JOIN outside_majorities AS outside USING (cell, class)
