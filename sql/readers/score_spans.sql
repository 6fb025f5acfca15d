-- The least and the greatest score beside each label. Text that is no number counts as NaN.
-- Grain: label.
SELECT
    col_label AS label,
    min(number(col_score, NULL)) AS low,
    max(number(col_score, NULL)) AS high,
    count(*) AS n_rows
FROM {{ source('raw') }}
WHERE col_label IS NOT NULL AND col_score IS NOT NULL
GROUP BY col_label
