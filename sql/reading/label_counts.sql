-- The four counts of each label, over all the selected model's items.
-- Grain: class.
SELECT *
FROM {{ source('class_counts') }}
WHERE
    model_version = {{ model | literal }} AND reference_version = {{ reference | literal }}
    AND split = {{ split | literal }} AND weighting = {{ weighting | literal }}
    AND slice = '(all)' AND level = 'label'
