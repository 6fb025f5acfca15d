-- Predictions under the references' own spelling of their ids, where a spreadsheet made 4 into 4.0
-- on one side. An id that is spelled both ways on either side is left as it is.
-- It then stands in for `prediction_rows`, whose own rows are `given_rows`.
-- Grain: that of `prediction_rows`.
WITH spellings AS (
    SELECT
        plain_id(item_id) AS plain,
        min(item_id) AS item_id
    FROM {{ ref('reference_rows') }}
    GROUP BY plain
    HAVING min(item_id) = max(item_id)
),

given AS (
    SELECT
        *,
        plain_id(item_id) AS plain,
        min(item_id) OVER same = max(item_id) OVER same AS is_one_spelling
    FROM {{ source('given_rows') }}
    WINDOW same AS (PARTITION BY owner, plain_id(item_id))
)

SELECT given.* EXCLUDE (plain, is_one_spelling) REPLACE (coalesce(spellings.item_id, given.item_id) AS item_id)
FROM given
LEFT JOIN spellings ON given.plain = spellings.plain AND given.is_one_spelling
