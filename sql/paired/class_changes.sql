-- The mean change in each class's recall and false-positive rate. For precision and F1 the mean is
-- how often the models disagree, and only its sample size is used.
-- Grain: cell, class, formula; where some item counts.
{{ config(materialized='table') }}
WITH kinds AS (
    SELECT
        *,
        said_b::INTEGER - said_a::INTEGER AS change,
        unnest(['precision', 'recall', 'f1', 'false_positive_rate']) AS formula,
        unnest([said_a OR said_b, is_true, TRUE, NOT is_true]) AS counts
    FROM {{ ref('paired_kind_classes') }}
    WHERE is_true OR said_a OR said_b
),

summed AS (
    SELECT
        cell,
        class,
        formula,
        fsum(weight * if(formula IN ('precision', 'f1'), abs(change), change)) AS total,
        fsum(weight * abs(change)) AS squares,
        fsum(COLUMNS(['weight', 'weight2', 'n_items']))
    FROM {{ ref('kind_totals') }}
    INNER JOIN kinds USING (kind)
    WHERE counts AND class >= 0 AND n_items > 0
    GROUP BY cell, class, formula
),

-- The false-positive rate also counts the outsiders that neither model gave the class.
outsiders AS (
    SELECT * FROM {{ ref('class_rates') }}
    WHERE formula = 'false_positive_rate' AND cell > 0
)

SELECT
    cell,
    class,
    formula,
    slot_of(cell, class) AS slot,
    {% for column in ['weight', 'weight2', 'n_items'] %}
        coalesce(outsiders.{{ column }}, summed.{{ column }}) AS {{ column }},
    {% endfor %}
    coalesce(total, 0) / coalesce(outsiders.weight, summed.weight) AS mean,
    coalesce(squares, 0) / coalesce(outsiders.weight, summed.weight) AS mean_square
FROM summed
FULL JOIN outsiders USING (cell, class, formula)
