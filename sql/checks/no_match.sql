-- Models with no id in any reference version, with sample ids from both sides.
{% set id = 'plain_id(%s.item_id)' if has_float_ids else '%s.item_id' %}
-- A model's first rows nearly always settle it, which saves a join of everything.
WITH matched_early AS MATERIALIZED (
    SELECT DISTINCT own.owner
    FROM {{ references }} AS refs
    INNER JOIN checked_rows AS own ON {{ id % 'own' }} = {{ id % 'refs' }}
    WHERE own.line <= 1000
),

doubtful AS MATERIALIZED (
    SELECT
        owner,
        item_id,
        position,
        line
    FROM checked_rows
    ANTI JOIN matched_early USING (owner)
),

matched AS (
    SELECT DISTINCT own.owner
    FROM {{ references }} AS refs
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
                SELECT refs.item_id FROM {{ references }} AS refs
                ORDER BY refs.line LIMIT 3
            ) AS opening
        )
    ) AS example
FROM doubtful
ANTI JOIN matched USING (owner)
GROUP BY owner
