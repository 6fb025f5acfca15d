-- What each value of a rule gives on validation.
-- In `scored`, pairs 2i and 2i + 1 judge the same items as if below and above the value.
-- Infinity is the value that no item reaches.
-- Grain: pair, threshold.
{{ config(materialized='table') }}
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
),

-- Every item starts below the value, and crosses over when the value comes down to its own.
changes AS (
    SELECT
        list_extract({{ places }}, below.pair // 2 + 1) AS pair,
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
),

{% set merits = {'min_cost': '-priced_cost', 'max_f1': 'if(recall IS NULL, NULL, f1)', 'max_recall': 'recall'} %}
{% set sums = {
    'n_items': 'share * items', 'n_positives': 'share * items * is_positive::INTEGER',
    'n_unpriced': 'unpriced', 'n_alerts': 'share * alerts', 'n_found': 'share * alerts * is_positive::INTEGER',
    'weight': 'w * items', 'positives': 'w * items * is_positive::INTEGER',
    'flagged': 'w * alerts', 'found': 'w * alerts * is_positive::INTEGER', 'total_cost': 'w * cost'
} %}
running AS (
    SELECT
        pair,
        {% for name, term in sums.items() %}
            fsum(fsum({{ term }})) OVER (PARTITION BY pair ORDER BY threshold DESC) AS {{ name }},
        {% endfor %}
        threshold
    FROM changes
    WHERE threshold IS NOT NULL
    GROUP BY pair, threshold
),

points AS (
    SELECT
        pair,
        threshold,
        n_found::BIGINT AS tp,
        (n_alerts - n_found)::BIGINT AS fp,
        (n_positives - n_found)::BIGINT AS fn,
        (n_items - n_alerts - n_positives + n_found)::BIGINT AS tn,
        ratio(found, flagged) AS precision,
        ratio(found, positives) AS recall,
        ratio(2 * found, flagged + positives) AS f1,
        ratio(flagged, weight) AS alert_rate,
        -- Under min_cost, an item with no price has none at any value, so it cannot sway the choice.
        ratio(greatest(total_cost, 0), weight) AS priced_cost,
        if(n_unpriced = 0, priced_cost, NULL) AS expected_cost
    FROM running
)

SELECT
    * EXCLUDE (priced_cost),
    {{ merits[goal.objective] }} AS merit,
    coalesce(
        {% if goal.min_recall is not none %}recall >= {{ goal.min_recall }} - 1e-12 AND {% endif %}
        {% if goal.min_precision is not none %}precision >= {{ goal.min_precision }} - 1e-12 AND {% endif %}
        {% if goal.max_alert_rate is not none %}alert_rate <= {{ goal.max_alert_rate }} + 1e-12 AND {% endif %}
        merit IS NOT NULL, FALSE
    ) AS meets_limits
FROM points
