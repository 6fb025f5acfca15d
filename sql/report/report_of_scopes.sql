-- The first rows of a table about a whole reference version, for each of its scopes.
-- Grain: scope, and the rest of the table's own.
SELECT
    scopes.scope,
    own.*,
    count(*) OVER (PARTITION BY scopes.scope) AS n_all
FROM {{ source(table) | identifier }} AS own
INNER JOIN {{ ref('report_scopes') }} AS scopes USING (reference_version)
QUALIFY row_number() OVER (PARTITION BY scopes.scope ORDER BY own.{{ order | identifier }}) <= {{ most }}
ORDER BY scopes.scope, own.{{ order | identifier }}
