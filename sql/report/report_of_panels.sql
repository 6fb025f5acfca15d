-- The rows of a table that belong to a panel, under the headline weighting.
-- Grain: card, and the rest of the table's own.
SELECT
    panels.card,
    own.*
FROM {{ source(table) | identifier }} AS own
INNER JOIN {{ ref('report_panels') }} AS panels USING (model_version, reference_version, split, weighting)
ORDER BY panels.card, own.{{ order | identifier }}
