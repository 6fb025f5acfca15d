-- The splits that have labelled items.
-- Grain: split.
SELECT DISTINCT split
FROM {{ source('asked_references') }}
WHERE
    is_flagged
    {% if blank_is_none %}OR label_key IS NULL{% endif %}
    OR (
        label_key IS NOT NULL AND label_key NOT IN (
            SELECT label_key FROM {{ source('reference_words') }}
            WHERE code IS NULL
        )
    )
