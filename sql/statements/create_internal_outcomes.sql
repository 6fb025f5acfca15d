-- The view of warehouse/named_outcomes.sql, with the store's objects written out.
CREATE OR REPLACE VIEW internal.outcomes AS
WITH stored_outcomes AS (SELECT * FROM {{ stored }})  -- noqa: ST03

SELECT * FROM ({{ query }})
