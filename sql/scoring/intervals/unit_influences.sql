-- Each unit's influence on the averages, MCC and kappa: the sum of its items' weights times their slopes.
-- A unit is heavy if it holds over `light_share` of its classes.
-- Grain: cell, unit.
{{ config(materialized='table') }}
WITH sided AS (
    {% for side, _ in sides %}
        SELECT * REPLACE ({{ side }} * cell AS cell) FROM {{ ref('weighted_tallies') }}
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
)

SELECT
    cell,
    unit,
    copies,
    {% for name in jackknifed + ['shift', 'support'] %}
        sum(weight * {{ name }}) AS {{ name }},
    {% endfor %}
    {% for name in kappas %}
        sum(weight * {{ name }}_share) AS {{ name }}_share,
    {% endfor %}
    sum(weight * leverage) > {{ light_share }} AS is_heavy
FROM sided
INNER JOIN {{ ref('kind_slopes') }} USING (cell, kind)
GROUP BY cell, unit, copies
