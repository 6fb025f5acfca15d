-- Models with no id in any reference version, with sample ids from both sides.
WITH matched AS (
    SELECT DISTINCT owner
    FROM checked_rows
    SEMI JOIN {{ references }} AS refs
        {% if has_float_ids %}
            ON plain_id(checked_rows.item_id) = plain_id(refs.item_id)
        {% else %}
            ON checked_rows.item_id = refs.item_id
        {% endif %}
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
FROM checked_rows
ANTI JOIN matched USING (owner)
GROUP BY owner
