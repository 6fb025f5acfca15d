-- The rows of batches with no split column whose items are in test elsewhere.
-- Grain: object, line.
{{ config(materialized='table') }}
SELECT
    stored.object,
    stored.line
FROM {{ source('unsplit_references') }} AS stored
SEMI JOIN {{ source('tested_elsewhere') }} AS tested ON plain_id(stored.item_id) = tested.plain_item_id
