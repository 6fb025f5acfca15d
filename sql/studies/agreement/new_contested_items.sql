-- The items on which annotators differ.
-- Grain: field, item_id.
WITH votes AS (
    SELECT
        field,
        item_id,
        value,
        count(*) AS n,
        string_agg(annotator, ', ' ORDER BY annotator) AS voters
    FROM {{ ref('annotator_judgments') }}
    WHERE value IS NOT NULL
    GROUP BY field, item_id, value
)

SELECT
    field,
    item_id,
    split,
    unit,
    reference,
    sum(n)::BIGINT AS n_judgments,
    if(2 * max(n) > sum(n), arg_max(value, n), NULL) AS majority,
    sum(n * (n - 1)) / (sum(n) * (sum(n) - 1)) AS percent_agreement,
    string_agg(format('{} ({})', value, voters), '; ' ORDER BY n DESC, value ASC) AS judgments
FROM votes
INNER JOIN {{ ref('open_items') }} USING (item_id)
GROUP BY field, item_id, split, unit, reference
HAVING count(*) > 1
