-- The rows for `metrics`, or for `differences`. An undefined figure is NULL, with the reason in `note`.
-- Grain: pair, split, weighting, slice, slice_value, metric.
{% from 'templates/notes.sql' import weaknesses %}
WITH counts AS (
    SELECT
        cell,
        whole(fsum(if(is_stated, share, 0))) AS n_items,
        whole(fsum(if(is_stated, 0, share))) AS n_left_out
    FROM {{ ref('statements') }}
    GROUP BY cell
),

unit_counts AS (
    SELECT
        cell,
        max(n_units) AS n_units
    FROM {{ ref('score_estimates') }}
    GROUP BY cell
),

explained AS (
    SELECT
        cells.*,
        wanted.metric,
        judged_pairs.basis,
        judged_pairs.obstacle,
        counts.n_items,
        counts.n_left_out,
        unit_counts.n_units,
        CASE
            WHEN judged_pairs.obstacle IS NOT NULL THEN judged_pairs.obstacle
            WHEN counts.cell IS NULL THEN 'every item is excluded or weighs 0'
            WHEN counts.n_items = 0 THEN 'no item has a ' || judged_pairs.basis || ' to judge'
            WHEN wanted.metric IN ('brier_score', 'calibration_error') AND NOT judged_pairs.is_probability
                THEN 'the scores do not lie in 0 to 1, so they are not probabilities'
        END AS reason,
        wanted.undefined
    FROM {{ ref('named_cells') }} AS cells
    INNER JOIN {{ ref('judged_pairs') }} ON cells.pair = judged_pairs.pair
    INNER JOIN {{ source('metric_names') }} AS wanted ON wanted.interval = 'score' AND wanted.metric != 'macro_roc_auc'
    LEFT JOIN counts ON cells.cell = counts.cell
    LEFT JOIN unit_counts ON cells.cell = unit_counts.cell
)

SELECT
    pair,
    split,
    weighting,
    slice,
    slice_value,
    explained.metric,
    '(all)' AS class,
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
    coalesce(n_items, 0) AS n_items,
    coalesce(explained.n_units, 0) AS n_units,
    {{ 'effective_units' if is_paired else 'effective_n' }},
    nullif(concat_ws(
        '; ',
        if(value IS NULL, coalesce(reason, undefined), NULL),
        if(basis = 'confidence' AND obstacle IS NULL, 'judges the confidence in the answer', NULL),
        if(n_left_out > 0, format(
            'leaves out {:,} {} with no {}',
            n_left_out,
            if(n_left_out = 1, 'item', 'items'),
            if(basis = 'score', 'score', 'label or no confidence')
        ), NULL),
        {{ weaknesses('estimates.n_units', 1) }}
    ), '') AS note
FROM explained
LEFT JOIN {{ ref('score_estimates') }} AS estimates
    ON explained.cell = estimates.cell AND explained.metric = estimates.metric AND explained.reason IS NULL
