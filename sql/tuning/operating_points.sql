-- What each value of a rule gives on validation. Infinity is the value that no item reaches.
-- `class` is the label that the threshold is for, or -1 where a model has one rule.
-- Grain: pair, class, threshold.
{{ config(materialized='table') }}
{% set merits = {'min_cost': '-priced_cost', 'max_f1': 'if(recall IS NULL, NULL, f1)', 'max_recall': 'recall'} %}
{% set sums = {
    'n_items': 'share * items', 'n_positives': 'share * items * is_positive::INTEGER',
    'n_unpriced': 'unpriced', 'n_alerts': 'share * alerts', 'n_found': 'share * alerts * is_positive::INTEGER',
    'weight': 'w * items', 'positives': 'w * items * is_positive::INTEGER',
    'flagged': 'w * alerts', 'found': 'w * alerts * is_positive::INTEGER', 'total_cost': 'w * cost'
} %}
WITH running AS (
    SELECT
        pair,
        class,
        {% for name, term in sums.items() %}
            fsum(fsum({{ term }})) OVER (PARTITION BY pair, class ORDER BY threshold DESC) AS {{ name }},
        {% endfor %}
        threshold
    FROM {{ ref('label_changes') if swept == 'chance' else ref('rule_changes') }}
    WHERE threshold IS NOT NULL
    GROUP BY pair, class, threshold
),

points AS (
    SELECT
        pair,
        class,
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
