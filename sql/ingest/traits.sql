-- Signs that a spreadsheet wrote the file: ids such as 4.0, and numbers such as 0,5.
-- Grain: one row.
SELECT
    (
        SELECT bool_or(plain_id(col_item_id) != col_item_id) FROM {{ source('raw') }}
        WHERE ends_with(col_item_id, '.0')
    ) AS has_float_ids,
    bool_or(list_bool_or(list_transform(
        [{% for key in keys %}{{ ('col_' ~ key) | identifier }}, {% endfor %}],
        lambda cell: regexp_full_match(cell, '-?[0-9.]+,[0-9]+.?%?')
    ))) AS has_commas
FROM {{ source('raw') }}
WHERE line <= (
    SELECT max(opening.line) FROM (
        SELECT line FROM {{ source('raw') }}
        ORDER BY line LIMIT 10000
    ) AS opening
)
