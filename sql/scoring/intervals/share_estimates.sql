-- Each share with its 95% interval. `top` is the value of an item at the far end of the figure's range.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
WITH prepared AS (
    SELECT
        means.*,
        metric_names.top,
        corrected(means.mean / metric_names.top, means.effective_n) AS from_below,
        corrected(1 - means.mean / metric_names.top, means.effective_n) AS from_above,
        -- Room for heavy false positives that the sample happened not to hold.
        if(
            means.formula IN ('precision', 'f1'),
            means.mean * means.weight / (means.weight + z() ** 2 * coalesce(ratio(own.outsiders2, own.outsiders), 0)),
            NULL
        ) AS diluted
    FROM {{ ref('means') }}
    INNER JOIN {{ source('metric_names') }} ON means.formula = metric_names.metric
    LEFT JOIN {{ ref('class_totals') }} AS own ON means.cell = own.cell AND means.class = own.class
    WHERE metric_names.interval = 'share'
),

bounded AS (
    SELECT
        *,
        least(wilson_low(from_below, effective_n), diluted) AS low,
        1 - wilson_low(from_above, effective_n) AS high
    FROM prepared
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
    if(formula = 'f1', f1_of_jaccard(mean), mean) AS value,
    if(formula = 'f1', std_error * 2 / (1 + mean) ** 2, std_error) AS std_error,
    top * greatest(0, if(formula = 'f1', f1_of_jaccard(low), low)) AS ci_low,
    top * least(1, if(formula = 'f1', f1_of_jaccard(high), high)) AS ci_high
FROM bounded
