-- How often the model gives each class, over all the rows of a cut. With a baseline, how much more often.
-- Grain: pair, split, slice, slice_value, class.
WITH cuts AS (
    {% for name, column in cut_by %}
        SELECT
            pair,
            split,
            {{ name | literal }} AS slice,
            {{ column }} AS slice_value,
            answers,
            fsum(share) AS n_rows,
            fsum(share * pool_weight) AS weight
        FROM {{ ref('pool_answers') }}
        WHERE is_inside
        GROUP BY ALL
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
),

totals AS (
    SELECT
        pair,
        split,
        slice,
        slice_value,
        whole(fsum(n_rows)) AS n_pool,
        fsum(weight) AS total
    FROM cuts
    GROUP BY ALL
),

said AS (
    SELECT
        pair,
        split,
        slice,
        slice_value,
        class,
        fsum(weight * (is_said_b::INTEGER - is_said_a::INTEGER)) AS weight
    FROM cuts
    INNER JOIN {{ ref('said_classes') }} USING (answers)
    GROUP BY ALL
)

SELECT
    totals.* EXCLUDE (total),
    classes.name AS class_name,
    classes.level,
    classes.class,
    ratio(coalesce(said.weight, 0), totals.total) AS value
FROM totals
CROSS JOIN {{ source('classes') }}
LEFT JOIN said USING (pair, split, slice, slice_value, class)
