-- The rows of each label's scores for `metrics`, or for `differences`. It needs `by_label`.
-- Grain: pair, split, weighting, slice, slice_value, metric, class.
{% from 'templates/notes.sql' import weaknesses %}
WITH wanted AS (
    SELECT
        metric_names.metric,
        metric_names.undefined,
        classes.class,
        coalesce(classes.name, '(all)') AS class_name
    FROM {{ source('metric_names') }}
    LEFT JOIN {{ source('classes') }} ON metric_names.metric != 'macro_roc_auc' AND classes.level = 'label'
    WHERE metric_names.metric IN ({{ label_scores | map('literal') | join(', ') }}, 'macro_roc_auc')
),

by_label AS (
    SELECT
        cell // getvariable('n_slots') AS own_cell,
        cell % getvariable('n_slots') AS class,
        whole(fsum(share)) AS n_items
    FROM {{ ref('label_statements') }}
    GROUP BY cell
),

-- The mean is said to rest on the items of the label that has the fewest.
counts AS (
    SELECT * FROM by_label
    UNION ALL
    SELECT
        own_cell,
        NULL AS class,
        if(count(*) = getvariable('n_labels'), min(n_items), 0) AS n_items
    FROM by_label
    GROUP BY own_cell
),

estimates AS (
    SELECT
        * REPLACE (cell // getvariable('n_slots') AS cell),
        cell % getvariable('n_slots') AS class
    FROM {{ ref('score_estimates') }}
    UNION ALL BY NAME
    SELECT * FROM {{ ref('macro_auc_estimates') }}
)

SELECT
    cells.pair,
    cells.split,
    cells.weighting,
    cells.slice,
    cells.slice_value,
    wanted.metric,
    wanted.class_name AS class,
    {% if is_paired %}
        baseline,
        candidate,
        value AS difference,
    {% else %}
        value,
    {% endif %}
    std_error,
    ci_low,
    ci_high,
    coalesce(counts.n_items, 0) AS n_items,
    coalesce(estimates.n_units, 0) AS n_units,
    {{ 'effective_units' if is_paired else 'effective_n' }},
    CASE
        WHEN NOT cuts.is_judged
            THEN 'left out for the time that it takes: to have it, name it in `rank_by` or in a gate'
        WHEN counts.n_items IS NULL THEN 'no item that counts has a score to judge'
        WHEN value IS NULL THEN wanted.undefined
        ELSE nullif(concat_ws('; ', remark, {{ weaknesses('estimates.n_units', 1) }}), '')
    END AS note
FROM {{ ref('named_cells') }} AS cells
INNER JOIN {{ ref('label_cuts') }} AS cuts ON cells.cut = cuts.cut
CROSS JOIN wanted
LEFT JOIN counts ON cells.cell = counts.own_cell AND wanted.class IS NOT DISTINCT FROM counts.class
LEFT JOIN estimates
    ON
        cells.cell = estimates.cell AND wanted.metric = estimates.metric
        AND wanted.class IS NOT DISTINCT FROM estimates.class
