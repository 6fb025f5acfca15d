-- The most doubtful reference labels of each scored split.
-- Grain: scope, item_id.
SELECT
    scopes.scope,
    suspect_labels.*,
    count(*) OVER (PARTITION BY scopes.scope) AS n_all
FROM {{ source('suspect_labels') }}
INNER JOIN {{ ref('report_scopes') }} AS scopes USING (reference_version, split)
QUALIFY row_number() OVER (PARTITION BY scopes.scope ORDER BY suspect_labels.rank) <= {{ most }}
ORDER BY scopes.scope, suspect_labels.rank
