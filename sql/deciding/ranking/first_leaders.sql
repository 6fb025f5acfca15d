-- The best of the models that may lead, by its own figure. Where none has that figure, by bucketed accuracy.
-- Grain: split.
SELECT
    split,
    name,
    model
FROM {{ ref('own_figures') }}
WHERE may_lead AND weighting = {{ weighting | literal }} AND name IN ({{ name | literal }}, 'bucketed_accuracy')
QUALIFY row_number() OVER (
    PARTITION BY split
    ORDER BY value IS NULL ASC, name = {{ name | literal }} DESC, round(direction * value, 12) DESC, position ASC
) = 1
