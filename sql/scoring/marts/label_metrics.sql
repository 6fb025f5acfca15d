-- Every metric of the labels in every cell. One that is undefined is NULL, with the reason in `note`.
-- Grain: pair, split, weighting, slice, slice_value, metric, class.
{% from 'templates/notes.sql' import weaknesses %}
WITH found AS (
    SELECT
        cells.*,
        wanted.metric,
        wanted.class_name,
        estimates.* EXCLUDE (cell),
        CASE
            WHEN estimates.cell IS NULL AND cell_totals.cell IS NULL THEN 'every item is excluded or weighs 0'
            WHEN estimates.cell IS NULL THEN wanted.undefined
            WHEN wanted.interval = 'cost' AND cell_totals.is_unpriced
                THEN 'the model abstained, and that has no cost yet: set `abstained` under `costs` in the rubric'
        END AS reason
    FROM {{ ref('named_cells') }} AS cells
    CROSS JOIN {{ ref('wanted_metrics') }} AS wanted
    LEFT JOIN {{ ref('estimates') }}
        ON cells.cell = estimates.cell AND wanted.formula = estimates.formula AND wanted.class = estimates.class
    LEFT JOIN {{ ref('cell_totals') }} ON cells.cell = cell_totals.cell
    WHERE estimates.cell IS NOT NULL OR NOT wanted.needs_ranking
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
    coalesce(reason, nullif(concat_ws('; ', remark, {{ weaknesses() }}), '')) AS note
FROM found
