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
    -- Whole counts decide whether there are none: a difference of sums would leave a residue.
    if(
        totals.n_items > coalesce(own.n_tp + own.n_fp + own.n_fn, 0),
        totals.weight - coalesce(own.tp + own.fp + own.fn, 0),
        0
    ) AS tn,
    coalesce(own.tp + own.fn, 0) AS support
FROM named_cells AS cells
CROSS JOIN classes
LEFT JOIN class_totals AS own ON cells.cell = own.cell AND classes.class = own.class
LEFT JOIN cell_totals AS totals ON cells.cell = totals.cell
