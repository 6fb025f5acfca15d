-- How often each model gives each label, in the most held-out pool that has no labels and awaits none.
-- Grain: model_version.
SELECT
    estimates.model_version,
    split,
    any_value(estimates.n_pool) AS n_pool,
    list({ 'class': estimates.class, 'value': estimates.value } ORDER BY estimates.value DESC, estimates.class ASC)
        AS rates
FROM {{ source('pool_estimates') }} AS estimates
INNER JOIN {{ source('pools') }} USING (reference_version, split)
WHERE
    reference_version = {{ reference | literal }} AND pools.n_labelled = 0 AND pools.n_waiting = 0
    AND estimates.method = 'model_only' AND estimates.slice = '(all)' AND estimates.level = 'label'
GROUP BY estimates.model_version, split
QUALIFY rank() OVER (ORDER BY list_position(['test', 'validation', 'dev'], split)) = 1
ORDER BY estimates.model_version
