-- Slices with so many values that their figures would not fit.
WITH sizes AS (
    SELECT
        unnest([{% for name in names %}{{ name | literal }}, {% endfor %}]::VARCHAR[]) AS slice,
        unnest([{% for name in names %}count(DISTINCT slice_{{ loop.index0 }}), {% endfor %}]::BIGINT[]) AS n_values
    FROM reference_rows
)

SELECT
    '' AS owner,
    'slices_are_bounded' AS check_name,
    1 AS n,
    0 AS line,
    format('{} has {:,} values, and the limit for this rubric is {:,}', quoted(slice), n_values, {{ most }}) AS example
FROM sizes
WHERE n_values > {{ most }}
