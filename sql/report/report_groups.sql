-- The figures of each slice's weakest groups. Batches are left to the trends.
-- Grain: card, slice, slice_value, metric.
WITH figures AS (
    SELECT
        panels.card,
        metrics.slice,
        metrics.slice_value,
        metrics.metric,
        metrics.value,
        metrics.ci_low,
        metrics.ci_high,
        metrics.n_items,
        metrics.n_units,
        metrics.note,
        max(metrics.value) FILTER (metrics.metric = 'strict_accuracy')
            OVER (PARTITION BY panels.card, metrics.slice, metrics.slice_value) AS accuracy
    FROM {{ source('metrics') }}
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
    WHERE
        metrics.slice NOT IN ('(all)', 'batch')
        AND metrics.metric IN (
            'strict_accuracy', 'bucketed_accuracy', 'expected_cost', 'mean_absolute_error'
            {% if multi_label %}, 'micro_f1'{% endif %}
        )
)

SELECT
    *,
    count(*) FILTER (metric = 'strict_accuracy') OVER (PARTITION BY card, slice) AS n_all
FROM figures
QUALIFY dense_rank() OVER (PARTITION BY card, slice ORDER BY accuracy ASC NULLS LAST, slice_value ASC) <= {{ most }}
ORDER BY card ASC, accuracy ASC NULLS LAST, slice_value ASC
