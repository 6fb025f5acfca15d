-- The figures in `table`, which have a draw's weights, with the intervals of its strata too.
-- One that is no ratio of two totals keeps the interval that the weights alone give it. If items were skipped,
-- an average over labels is widened by what they could do to each label, and any other has no interval.
-- Grain: pair, split, weighting, slice, slice_value, metric, class.
{% set cell = 'pair, split, weighting, slice, slice_value' %}
WITH cells AS (
    SELECT
        {{ cell }},
        max(n_skipped) AS n_skipped,
        2 * avg(skip_margin) FILTER (metric = 'f1') AS macro_f1,
        2 * avg(skip_margin) FILTER (metric = 'recall') AS balanced_accuracy
    FROM {{ ref('stratified_estimates') }}
    GROUP BY ALL
),

splits AS (
    SELECT
        pair,
        split,
        max(n_skipped) AS n_skipped
    FROM cells
    GROUP BY ALL
),

joined AS (
    SELECT
        figures.*,
        own AS designed,
        -- No label could move a rate of non-answers that is 0 on the whole pool, but a new item could.
        {{ 'FALSE' if is_paired else 'coalesce(own.ci_high = own.ci_low, FALSE)' }} AS has_no_width,
        figures.ci_low IS NOT NULL AND own.value IS NOT NULL AND NOT has_no_width AS is_designed,
        figures.ci_low IS NOT NULL AND coalesce(cells.n_skipped, splits.n_skipped, 0) > 0 AS has_skipped,
        CASE
            WHEN has_no_width OR NOT has_skipped THEN 0
            WHEN metric = 'macro_f1' THEN cells.macro_f1
            WHEN metric = 'balanced_accuracy' THEN cells.balanced_accuracy
        END AS margin
    FROM {{ source(table) }} AS figures
    LEFT JOIN {{ ref('stratified_estimates') }} AS own USING ({{ cell }}, metric, class)
    LEFT JOIN cells USING ({{ cell }})
    LEFT JOIN splits USING (pair, split)
)

SELECT
    * EXCLUDE (designed, has_no_width, is_designed, has_skipped, margin) REPLACE (
        if(is_designed, designed.std_error, std_error) AS std_error,
        CASE
            WHEN is_designed THEN designed.ci_low
            WHEN margin > 0 THEN greatest({{ -1 if is_paired else 0 }}, ci_low - margin)
            ELSE ci_low - margin
        END AS ci_low,
        CASE
            WHEN is_designed THEN designed.ci_high
            WHEN margin > 0 THEN least(1, ci_high + margin)
            ELSE ci_high + margin
        END AS ci_high,
        if(has_skipped, concat_ws('; ', note, 'skipped_items'), note) AS note
    ),
    designed.floor_error,
    coalesce(designed.skip_margin, margin) AS skip_margin
FROM joined
