-- The MFT items and the variants that failed, beside their originals.
-- Grain: model_version, item_id, trial.
{% set named = ref('label_sets') if multi_label else source('code_names') %}
SELECT
    tested_models.* EXCLUDE (pair),
    tries.split,
    tries.capability,
    tries.test_type,
    tries.case_id,
    tries.item_id,
    coalesce(tries.trial, '(all)') AS trial,
    tries.failure,
    if(tries.test_type = 'DIR', watched.name, expected.name) AS expected_label,
    own.name AS predicted,
    original.name AS original_predicted,
    tries.probability,
    tries.original_probability
FROM {{ ref('behaviour_tries') }} AS tries
INNER JOIN {{ source('tested_models') }} ON tries.pair = tested_models.pair
INNER JOIN {{ named }} AS own ON tries.predicted = own.code
LEFT JOIN {{ named }} AS original ON tries.original_predicted = original.code
LEFT JOIN {{ named }} AS expected ON tries.reference = expected.code
LEFT JOIN {{ source('code_names') }} AS watched ON tries.watched = watched.code
WHERE tries.failure IS NOT NULL
