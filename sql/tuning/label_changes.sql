-- `rule_changes` for each label's own threshold, with `multi_label`. A cost is the part that is due to the label.
-- Grain: pair, class, item_id, trial, threshold.
WITH decisions AS (
    SELECT
        scored.*,
        labels.code,
        list_contains(truth.labels, labels.code) AS is_positive,
        -- An unanswerable item costs the same whatever labels it is given.
        if(is_label(scored.reference), scored.multiplier, 0) AS exposure
    FROM {{ ref('scored') }} AS scored
    INNER JOIN {{ ref('label_sets') }} AS truth ON scored.reference = truth.code
    CROSS JOIN {{ source('labels') }}
    WHERE scored.split = 'validation' AND NOT scored.is_excluded AND NOT list_contains(truth.undecided, labels.code)
)

SELECT
    list_extract({{ places }}, own.pair + 1) AS pair,
    own.code AS class,
    own.weight_{{ headline_position }} AS w,
    own.share,
    own.is_positive,
    unnest(['inf'::DOUBLE, chances.chance]) AS threshold,
    unnest([1, 0]) AS items,
    unnest([0, 1]) AS alerts,
    {{ 0 if has_costs else 1 }} AS unpriced,
    own.exposure * if(
        own.is_positive, unnest([1, -1]) * missed_cost([own.code]), unnest([0, 1]) * false_alarm_cost([own.code])
    ) AS cost
FROM decisions AS own
LEFT JOIN {{ ref('label_chances') }} AS chances
    ON
        own.pair = chances.pair AND own.item_id = chances.item_id AND own.code = chances.code
        AND own.trial IS NOT DISTINCT FROM chances.trial
