-- The cells of a delimited file, with their line numbers.
-- Grain: line.
SELECT
    rowid + 2 AS line,
    *
FROM csv_cells
