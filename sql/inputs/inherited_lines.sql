-- The rows of batches with no split column whose items are in test elsewhere.
-- Grain: object, line.
CREATE OR REPLACE TEMP TABLE inherited_lines AS
SELECT
    stored.object,
    stored.line
FROM {{ rows }} AS stored
SEMI JOIN ({{ tested }}) AS tested ON plain_id(stored.item_id) = tested.plain_item_id
