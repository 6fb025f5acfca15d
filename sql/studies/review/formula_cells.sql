-- How many cells of the review sheet, with its header, a spreadsheet would run as formulas; and one of them.
-- Grain: one row.
WITH texts AS (
    SELECT unnest([{% for name in names %}{{ name | identifier }}::VARCHAR, {% endfor %}]) AS cell
    FROM {{ ref('review_sheet') }}
    UNION ALL
    SELECT unnest([{{ names | map('literal') | join(', ') }}]) AS cell
)

SELECT
    count(*) AS n,
    quoted(min(cell)) AS example
FROM texts
WHERE regexp_matches(cell, '^[=+\-@\t\r]') AND NOT regexp_full_match(cell, '[+-][0-9.]*')
