-- The confusion matrix of each cell, from which every value follows. `n_items` leaves out the items
-- that weigh nothing, and `weight2` is the sum of squared weights.
-- The columns m1 to wm2 weigh powers of the cost multiplier m.
-- Grain: cell, kind.
{{ config(materialized='table') }}
WITH weighed AS (
    SELECT
        cell,
        kind,
        mark,
        multiplier AS m,
        copies * share AS n,
        tallies.weight / share AS w,
        copies * tallies.weight AS weight
    FROM {{ ref('weighted_tallies') }} AS tallies
)

SELECT
    cell,
    kind,
    mark,
    {% if has_costs %}
        fsum(weight * m) AS m1,
        fsum(weight * m * m) AS m2,
        fsum(weight * m * m * m) AS m3,
        fsum(weight * w * m * m) AS wm2,
        fsum(if(m > 0, weight, 0)) AS priced_weight,
        min(if(w > 0, m, NULL)) AS least_multiplier,
        max(if(w > 0, m, NULL)) AS greatest_multiplier,
    {% else %}
        NULL::DOUBLE AS m1,
        NULL::DOUBLE AS m2,
    {% endif %}
    sum(n) AS n_all,
    sum(if(w > 0, n, 0)) AS n_items,
    fsum(weight * w) AS weight2,
    fsum(weight) AS weight
FROM weighed
GROUP BY cell, kind, mark
