-- Removes a column from `raw`.
-- Grain: line, as before.
ALTER TABLE raw DROP COLUMN {{ ("col_" ~ key) | identifier }}
