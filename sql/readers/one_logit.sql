-- A model with one logit always names its one label. A score below a half means the other.
-- Grain: line.
CREATE OR REPLACE TEMP TABLE raw AS
WITH scored AS (
    SELECT
        *,
        number(col_score, NULL) AS chance
    FROM raw
)

SELECT
    * EXCLUDE (col_label, col_score, chance),
    if(chance < 0.5 AND col_label IS NOT NULL, {{ other_label | literal }}, col_label) AS col_label,
    greatest(chance, 1 - chance)::VARCHAR AS col_confidence
FROM scored
