-- Those of some models with no id in any reference version, with sample ids from both sides.
-- Grain: owner.
{% set id = 'plain_id(%s.item_id)' if has_float_ids else '%s.item_id' %}
WITH doubtful AS MATERIALIZED (
    SELECT
        owner,
        item_id,
        position,
        line
    FROM {{ source('checked_rows') }}
    WHERE owner IN ({{ names | map('literal') | join(', ') }})
),

matched AS (
    SELECT DISTINCT own.owner
    FROM {{ source('known_references') }} AS refs
    INNER JOIN doubtful AS own ON {{ id % 'own' }} = {{ id % 'refs' }}
)

SELECT
    owner,
    'model_matches_references' AS check_name,
    greatest(count(DISTINCT item_id), 1) AS n,
    0 AS line,
    format(
        'it has {}, and the references have {}',
        array_to_string(min_by(quoted(item_id), (position, line), 3), ', '),
        (
            SELECT array_to_string(list_sort(list(DISTINCT quoted(opening.item_id)))[:3], ', ')
            FROM (
                SELECT refs.item_id FROM {{ source('known_references') }} AS refs
                GROUP BY refs.item_id
                ORDER BY min(refs.line), refs.item_id LIMIT 3
            ) AS opening
        )
    ) AS example
FROM doubtful
ANTI JOIN matched USING (owner)
GROUP BY owner
