-- The four counts, weighted, for each label and each declared bucket.
-- Grain: pair, split, weighting, slice, slice_value, level, class.
SELECT
    cells.pair,
    cells.split,
    cells.weighting,
    cells.slice,
    cells.slice_value,
    classes.level,
    classes.name AS class,
    coalesce(own.tp, 0) AS tp,
    coalesce(own.fp, 0) AS fp,
    coalesce(own.fn, 0) AS fn,
    coalesce(own.tn, 0) AS tn,
    coalesce(own.tp + own.fn, 0) AS support
FROM {{ ref('named_cells') }} AS cells
CROSS JOIN {{ source('classes') }}
LEFT JOIN {{ ref('class_totals') }} AS own ON cells.cell = own.cell AND classes.class = own.class
