-- Every metric of every cell, for both models on the items that they share. A difference is the
-- candidate's figure less the baseline's. It is NULL if either is, with the reason in `note`.
-- Grain: pair, split, weighting, slice, slice_value, metric, class.
{% from 'templates/notes.sql' import weaknesses %}
WITH found AS (
    SELECT
        cells.*,
        wanted.metric,
        wanted.class_name,
        own.* EXCLUDE (cell, baseline, candidate),
        if(wanted.interval = 'cost' AND a.is_unpriced, NULL, own.baseline) AS baseline,
        if(wanted.interval = 'cost' AND b.is_unpriced, NULL, own.candidate) AS candidate,
        CASE
            WHEN own.cell IS NULL AND b.cell IS NULL THEN 'every item is excluded or weighs 0'
            WHEN own.baseline IS NULL AND own.candidate IS NULL THEN wanted.undefined
            WHEN own.baseline IS NULL THEN 'for the baseline, ' || wanted.undefined
            WHEN own.candidate IS NULL THEN 'for the candidate, ' || wanted.undefined
            WHEN wanted.interval = 'cost' AND (a.is_unpriced OR b.is_unpriced)
                THEN 'a model abstained, and that has no cost yet: set `abstained` under `costs` in the rubric'
        END AS reason
    FROM {{ ref('cells') }}
    CROSS JOIN {{ ref('wanted_metrics') }} AS wanted
    LEFT JOIN {{ ref('difference_estimates') }} AS own
        ON cells.cell = own.cell AND wanted.formula = own.formula AND wanted.class = own.class
    LEFT JOIN {{ ref('cell_totals') }} AS a ON -cells.cell = a.cell
    LEFT JOIN {{ ref('cell_totals') }} AS b ON cells.cell = b.cell
    WHERE wanted.interval NOT IN ('none', 'signed') AND (own.cell IS NOT NULL OR NOT wanted.needs_ranking)
)

SELECT
    pair,
    split,
    weighting,
    slice,
    slice_value,
    metric,
    class_name AS class,
    baseline,
    candidate,
    if(reason IS NULL, difference, NULL) AS difference,
    if(reason IS NULL, std_error, NULL) AS std_error,
    if(reason IS NULL, ci_low, NULL) AS ci_low,
    if(reason IS NULL, ci_high, NULL) AS ci_high,
    coalesce(n_items, 0) AS n_items,
    coalesce(n_units, 0) AS n_units,
    if(reason IS NULL, effective_units, NULL) AS effective_units,
    coalesce(reason, nullif(concat_ws('; ', remark, {{ weaknesses() }}), '')) AS note
FROM found
