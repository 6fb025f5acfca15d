-- Some columns of the references, for the items whose ids are given as the parameter.
-- Grain: item_id.
SELECT
    {% for name in names %}{{ name | identifier }},{% endfor %}
    item_id
FROM {{ source('reference_items') }}
WHERE reference_version = {{ reference | literal }} AND item_id IN (SELECT unnest($1::VARCHAR[]))
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY batch, line) = 1
