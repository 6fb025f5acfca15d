-- Precision, recall, F1 and ROC AUC of each panel's weakest labels, and of its weakest buckets.
-- Grain: card, level, class, metric.
WITH figures AS (
    SELECT
        panels.card,
        if(starts_with(metrics.metric, 'bucket_'), 'bucket', 'label') AS level,
        metrics.class,
        replace(metrics.metric, 'bucket_', '') AS metric,
        metrics.value,
        metrics.ci_low,
        metrics.ci_high,
        metrics.n_items,
        metrics.note,
        max(metrics.value) FILTER (ends_with(metrics.metric, 'f1'))
            OVER (PARTITION BY panels.card, level, metrics.class) AS f1
    FROM {{ source('metrics') }}
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
    WHERE
        metrics.slice = '(all)' AND metrics.class != '(all)'
        AND metrics.metric IN ('precision', 'recall', 'f1', 'roc_auc', 'bucket_precision', 'bucket_recall', 'bucket_f1')
)

SELECT
    *,
    count(*) FILTER (metric = 'f1') OVER (PARTITION BY card, level) AS n_all
FROM figures
QUALIFY dense_rank() OVER (PARTITION BY card, level ORDER BY f1 ASC NULLS LAST, class ASC) <= {{ most }}
ORDER BY card ASC, level DESC, f1 ASC NULLS LAST, class ASC
