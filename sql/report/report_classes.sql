-- Precision, recall and F1 of each panel's weakest labels.
-- Grain: card, class, metric.
WITH figures AS (
    SELECT
        panels.card,
        metrics.class,
        metrics.metric,
        metrics.value,
        metrics.ci_low,
        metrics.ci_high,
        metrics.n_items,
        metrics.note,
        max(metrics.value) FILTER (metrics.metric = 'f1') OVER (PARTITION BY panels.card, metrics.class) AS f1
    FROM {{ source('metrics') }}
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
    WHERE metrics.slice = '(all)' AND metrics.metric IN ('precision', 'recall', 'f1')
)

SELECT
    *,
    count(*) OVER (PARTITION BY card) // 3 AS n_all
FROM figures
QUALIFY dense_rank() OVER (PARTITION BY card ORDER BY f1 ASC NULLS LAST, class ASC) <= {{ most }}
ORDER BY card ASC, f1 ASC NULLS LAST, class ASC
