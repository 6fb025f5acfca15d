-- Slices with so many values that their figures would not fit.
-- Grain: slice.
SELECT
    '' AS owner,
    'slices_are_bounded' AS check_name,
    1 AS n,
    0 AS line,
    format('{} has {:,} values, and the limit for this rubric is {:,}', quoted(slice), count(*), {{ most }}) AS example
FROM {{ ref('slice_spellings') }}
GROUP BY slice
HAVING count(*) > {{ most }}
