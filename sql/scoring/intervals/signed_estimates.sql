-- The mean signed error. It is the steps too high less the steps too low, and has the interval of such a difference.
-- Grain: cell.
WITH adjusted AS (
    SELECT
        means.*,
        metric_names.top,
        effective_n * mean / (effective_n + 2) AS centre,
        (effective_n * (item_variance + mean ** 2) + 2 * metric_names.top ** 2) / (effective_n + 2) AS mean_square,
        z() * sqrt((mean_square - centre ** 2) / (effective_n + 2)) AS half_width
    FROM {{ ref('means') }}
    INNER JOIN {{ source('metric_names') }} ON means.formula = metric_names.metric
    WHERE metric_names.interval = 'signed'
)

SELECT
    cell,
    formula,
    class,
    n_items,
    n_units,
    effective_n,
    effective_units,
    effective_events,
    top,
    mean AS value,
    std_error,
    greatest(-top, least(centre - half_width, mean)) AS ci_low,
    least(top, greatest(centre + half_width, mean)) AS ci_high
FROM adjusted
