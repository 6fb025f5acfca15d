-- What differs between a batch's sealed rows and its test rows now.
-- Grain: item_id.
WITH changed AS (
    SELECT
        item_id,
        sealed.fields AS old_fields,
        found.fields AS new_fields
    FROM {{ ref('sealed_rows') }} AS sealed
    FULL JOIN {{ ref('sealed_rows' ~ '_now') }} AS found USING (item_id)
    WHERE sealed.fields IS DISTINCT FROM found.fields
)

SELECT
    '' AS owner,
    'sealed_rows_are_unchanged' AS check_name,
    1 AS n,
    0 AS line,
    coalesce(item_id, 'no id') || CASE
        WHEN old_fields IS NULL THEN ' (new in test)'
        WHEN new_fields IS NULL THEN ' (no longer in test)'
        ELSE ' (' || concat_ws(
            ', ',
            {% for name in names %}
                if(old_fields[{{ loop.index }}] != new_fields[{{ loop.index }}], format(
                    '{} was {}, is now {}',
                    {{ name | literal }},
                    quoted(nullif(old_fields[{{ loop.index }}], '')),
                    quoted(nullif(new_fields[{{ loop.index }}], ''))
                ), NULL),
            {% endfor %}
            NULL
        ) || ')'
    END AS example
FROM changed
