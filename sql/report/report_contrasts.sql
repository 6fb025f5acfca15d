-- Whether the harder groups score lower: contradictions first, then the clearest differences.
-- Grain: scope, grouped_by, easier_group, harder_group.
SELECT
    scopes.scope,
    own.*,
    count(*) OVER (PARTITION BY scopes.scope) AS n_all,
    row_number() OVER (
        PARTITION BY scopes.scope
        ORDER BY own.verdict != 'reversed', own.ci_high, own.grouped_by, own.harder_group, own.easier_group
    ) AS place
FROM {{ source('difficulty_validation') }} AS own
INNER JOIN {{ ref('report_scopes') }} AS scopes USING (reference_version)
QUALIFY place <= {{ most }}
ORDER BY scopes.scope, place
