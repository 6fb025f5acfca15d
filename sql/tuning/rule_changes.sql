-- What each validation item adds to the totals. It starts below the value of a rule, and crosses over when the value
-- comes down to its own. In `scored`, pairs 2i and 2i + 1 judge the same items as if below and above the value.
-- Grain: pair, item_id, trial, threshold.
WITH judged AS (
    SELECT
        scored.*,
        coalesce(truth.is_positive, FALSE) AS is_positive,
        coalesce(guess.is_positive, FALSE)::INTEGER AS alerts,
        (scored.cost IS NULL)::INTEGER AS unpriced
    FROM {{ ref('scored') }} AS scored
    LEFT JOIN {{ source('labels') }} AS truth ON scored.reference = truth.code
    LEFT JOIN {{ source('labels') }} AS guess ON scored.predicted = guess.code
    WHERE scored.split = 'validation' AND NOT scored.is_excluded
)

SELECT
    list_extract({{ places }}, below.pair // 2 + 1) AS pair,
    -1 AS class,
    below.weight_{{ headline_position }} AS w,
    below.share,
    below.is_positive,
    unnest([
        {
            'threshold': 'inf'::DOUBLE,
            'items': 1,
            'alerts': below.alerts,
            'unpriced': below.unpriced,
            'cost': coalesce(below.cost, 0)
        },
        {
            'threshold': if(below.predicted != above.predicted, below.{{ swept }}, NULL),
            'items': 0,
            'alerts': above.alerts - below.alerts,
            'unpriced': above.unpriced - below.unpriced,
            'cost': coalesce(above.cost, 0) - coalesce(below.cost, 0)
        }
    ], recursive := TRUE)
FROM judged AS below
INNER JOIN judged AS above
    ON
        below.pair + 1 = above.pair AND below.item_id = above.item_id
        AND below.trial IS NOT DISTINCT FROM above.trial
WHERE below.pair % 2 = 0
