-- A panel's estimates for its whole pool: the commonest shares, the figures of all classes and those of `positive`.
-- Grain: card, metric, class, level, method.
WITH own AS (
    SELECT
        panels.card,
        estimates.*,
        max(estimates.value) OVER (PARTITION BY panels.card, estimates.metric, estimates.class) AS size
    FROM {{ source('pool_estimates') }} AS estimates
    INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split)
    WHERE estimates.slice = '(all)'
)

SELECT * FROM own
WHERE metric = 'share' OR class IN ('(all)', {{ positive | literal }})
QUALIFY
    dense_rank() OVER (
        PARTITION BY card, metric ORDER BY class = {{ positive | literal }} DESC, size DESC, class ASC
    ) <= {{ most }}
ORDER BY card ASC, metric = 'share' DESC, class = '(all)' DESC, metric DESC, size DESC, class ASC
