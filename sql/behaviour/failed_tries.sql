-- The MFT items and the variants that failed, beside their originals.
-- Grain: model_version, item_id, trial.
SELECT
    tested_models.* EXCLUDE (pair),
    tries.split,
    tries.capability,
    tries.test_type,
    tries.case_id,
    tries.item_id,
    coalesce(tries.trial, '(all)') AS trial,
    tries.failure,
    expected.name AS expected_label,
    own.name AS predicted,
    original.name AS original_predicted,
    tries.probability,
    tries.original_probability
FROM {{ ref('behaviour_tries') }} AS tries
INNER JOIN {{ source('tested_models') }} ON tries.pair = tested_models.pair
INNER JOIN {{ source('code_names') }} AS own ON tries.predicted = own.code
LEFT JOIN {{ source('code_names') }} AS original ON tries.original_predicted = original.code
LEFT JOIN {{ source('code_names') }} AS expected
    ON if(tries.test_type = 'DIR', tries.watched, tries.reference) = expected.code
WHERE tries.failure IS NOT NULL
