-- What the intervals of a cost need to know of each cell, beyond its mean and effective sample size.
-- `unseen_cost` is what a worst mistake that the sample missed would cost. It is as likely to have hit
-- any item, so multipliers count as weights do in Kish's sample size, and not by their maximum.
-- With several labels an item, the worst mistake is one wrong decision, or the costliest item seen if that is more.
-- Grain: cell.
{{ config(materialized='table') }}
WITH kinds AS (
    SELECT
        counted.*,
        coalesce(counted.price, 0) AS cost,
        {% if multi_label %}0{% else %}coalesce(labels.worst_cost, getvariable('confident_guess_cost')){% endif %}
            AS exposure
    FROM {{ ref('counted') }}
    LEFT JOIN {{ source('labels') }} ON counted.reference = labels.code
),

moments AS (
    SELECT
        cell,
        min(least_multiplier) = max(greatest_multiplier) AND max(greatest_multiplier) > 0 AS has_one_multiplier,
        greatest(getvariable('worst_cost'), max(cost)) AS worst,
        {% for name, term in [
            ('w1', 'weight2'), ('m1', 'm1'), ('m2', 'm2'), ('wm2', 'wm2'),
            ('e1', 'm1 * exposure'), ('we2', 'wm2 * exposure * exposure'),
            ('c1', 'm1 * cost'), ('c2', 'm2 * cost * cost'), ('c3', 'm3 * cost * cost * cost'),
        ] %}
            fsum(kinds.{{ term }}) / fsum(weight) AS {{ name }},
        {% endfor %}
        fsum(nullif(priced_weight, 0) * price) / fsum(priced_weight) AS p1,
        fsum(nullif(priced_weight, 0) * price * price) / fsum(priced_weight) AS p2
    FROM kinds
    GROUP BY cell
)

SELECT
    cell,
    has_one_multiplier,
    worst * ratio(wm2, m1) / w1 AS unseen_cost,
    -- The same from each item's own worst mistake. It is larger if costly labels have large multipliers.
    ratio(we2, e1) / w1 AS exposed_cost,
    -- The share of the effective sample size that the multipliers leave.
    least(1, ratio(m1 * m1 * w1, wm2)) AS evenness,
    c3 - 3 * c1 * c2 + 2 * c1 ** 3 AS third_moment,
    -- An item's variance, had the same mistakes fallen on items whatever their multipliers.
    p2 * m2 - (p1 * m1) ** 2 AS shuffled_variance,
    -- 0 exactly if every mistake that costs anything is of the worst kind.
    ratio(p1 * worst - p2, worst ** 2) AS cheap_share
FROM moments
