-- Every metric of every cell. One that is undefined is NULL, with the reason in `note`.
-- Grain: pair, split, weighting, slice, slice_value, metric, class.
WITH wanted AS (
    SELECT
        metric_names.*,
        coalesce(classes.class, -1) AS class,
        coalesce(classes.name, '(all)') AS class_name
    FROM metric_names
    LEFT JOIN classes ON metric_names.level = classes.level
    WHERE metric_names.level = 'all' OR classes.class IS NOT NULL
),

unpriced AS (
    SELECT DISTINCT cell FROM counted
    WHERE cost IS NULL
),

found AS (
    SELECT
        cells.*,
        wanted.metric,
        wanted.class_name,
        estimates.* EXCLUDE (cell),
        CASE
            WHEN estimates.cell IS NULL AND cell_totals.cell IS NULL THEN 'every item is excluded or weighs 0'
            WHEN estimates.cell IS NULL THEN wanted.undefined
            WHEN wanted.metric = 'expected_cost' AND unpriced.cell IS NOT NULL
                THEN 'the model abstained, and that has no cost yet: set `abstained` under `costs` in the rubric'
        END AS reason
    FROM named_cells AS cells
    CROSS JOIN wanted
    LEFT JOIN estimates
        ON cells.cell = estimates.cell AND wanted.formula = estimates.formula AND wanted.class = estimates.class
    LEFT JOIN cell_totals ON cells.cell = cell_totals.cell
    LEFT JOIN unpriced ON cells.cell = unpriced.cell
)

SELECT
    pair,
    split,
    weighting,
    slice,
    slice_value,
    metric,
    class_name AS class,
    if(reason IS NULL, value, NULL) AS value,
    if(reason IS NULL, std_error, NULL) AS std_error,
    if(reason IS NULL, ci_low, NULL) AS ci_low,
    if(reason IS NULL, ci_high, NULL) AS ci_high,
    coalesce(n_items, 0) AS n_items,
    coalesce(n_units, 0) AS n_units,
    if(reason IS NULL, effective_n, NULL) AS effective_n,
    coalesce(reason, nullif(concat_ws(
        '; ',
        remark,
        if(n_units = 1 AND ci_low IS NOT NULL, 'one_unit', NULL),
        if(effective_events < 10 - 1e-9, 'few_events', NULL),
        if((ci_high - ci_low) / 2 < 2 * top / effective_units, 'unit_sensitive', NULL)
    ), '')) AS note
FROM found
