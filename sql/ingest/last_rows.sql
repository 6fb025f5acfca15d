-- The rows at the end of a file, the last one first.
-- Grain: line.
SELECT * FROM raw
WHERE line > (SELECT max(earlier.line) - {{ most }} FROM raw AS earlier)
ORDER BY line DESC
