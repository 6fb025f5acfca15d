-- The items of a scored split on the item response scale: the least discriminating, or where all
-- discriminate alike the hardest, and an even sample.
-- Grain: scope, item_id.
SELECT
    scopes.scope,
    irt_items.*,
    count(*) OVER (PARTITION BY scopes.scope) AS n_all,
    row_number() OVER (
        PARTITION BY scopes.scope
        ORDER BY irt_items.discrimination ASC, irt_items.difficulty DESC, irt_items.item_id ASC
    ) AS place,
    row_number() OVER (PARTITION BY scopes.scope ORDER BY md5(irt_items.item_id)) <= {{ most }} AS is_sampled
FROM {{ source('irt_items') }}
INNER JOIN {{ ref('report_scopes') }} AS scopes USING (reference_version, split)
WHERE irt_items.discrimination IS NOT NULL
QUALIFY is_sampled OR place <= 10
ORDER BY scopes.scope, place
