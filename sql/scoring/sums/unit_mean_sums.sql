-- What each unit brings to each mean over items. An item whose multiplier is 0 is free either way.
-- Sums within a unit are short, so they do without `fsum`, which takes more memory.
-- Grain: unit, term, side.
{{ config(materialized='table') }}
WITH valued AS (
    SELECT
        tallies.*,
        terms.* EXCLUDE (mark, y, is_high, is_low),
        if(terms.is_cost, terms.y * tallies.multiplier, terms.y) AS y,
        terms.is_high AND NOT (terms.is_cost AND tallies.multiplier = 0) AS is_high,
        terms.is_low OR (terms.is_cost AND tallies.multiplier = 0) AS is_low
    FROM {{ ref('tallies') }}
    INNER JOIN {{ ref('mean_terms') }} AS terms ON tallies.mark = terms.mark AND terms.position = terms.term
)

SELECT
    {% for i in positions %}
        sum(weight_{{ i }} * x) AS x_{{ i }},
        sum(weight_{{ i }} * y) AS y_{{ i }},
        bool_or(weight_{{ i }} > 0 AND is_high) AS has_high_{{ i }},
        bool_or(weight_{{ i }} > 0 AND is_low) AS has_low_{{ i }},
        count(if(weight_{{ i }} > 0, 1, NULL)) AS n_rows_{{ i }},
    {% endfor %}
    unit,
    term,
    side
FROM valued
GROUP BY unit, term, side
