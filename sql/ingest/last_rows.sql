-- The rows at the end of a file. The cells are one list, since many columns are slow to sort.
-- Grain: line.
SELECT
    line,
    [{% for name in names %}{{ name | identifier }}, {% endfor %}] AS cells
FROM raw
WHERE line > (SELECT max(earlier.line) - {{ most }} FROM raw AS earlier)
ORDER BY line DESC
