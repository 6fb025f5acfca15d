-- A model with one logit always names its one label. A score below a half means the other.
-- The score becomes the confidence in the label.
-- Grain: line.
WITH scored AS (
    SELECT
        *,
        number(col_score, NULL) AS chance
    FROM {{ source('raw') }}
)

SELECT
    * EXCLUDE (chance) REPLACE (
        if(chance < 0.5 AND col_label IS NOT NULL, {{ other_label | literal }}, col_label) AS col_label,
        greatest(chance, 1 - chance)::VARCHAR AS col_score
    )
FROM scored
