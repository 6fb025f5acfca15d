-- How many items of a scored split differ from the reference version before.
-- Grain: scope, change.
SELECT
    scopes.scope,
    changes.from_version,
    changes.change,
    count(*) AS n_items
FROM {{ source('reference_changes') }} AS changes
INNER JOIN {{ ref('report_scopes') }} AS scopes
    ON changes.to_version = scopes.reference_version AND changes.split = scopes.split
GROUP BY ALL
ORDER BY n_items DESC, changes.change ASC
