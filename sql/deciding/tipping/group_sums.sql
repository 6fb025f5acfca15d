-- A metric's numerator and denominator in each group, for both models. Scaling one group's weight
-- scales its row here, so the winner at any weight can be solved for.
-- Grain: pair, group_name.
{% set terms = {
    'expected_cost': ('cost_#', '1'),
    'strict_accuracy': ('is_right(outcome_#)', '1'),
    'bucketed_accuracy': ('is_right_bucket(outcome_#)', '1'),
    'cross_bucket_rate': ("outcome_# = 'cross_bucket'", '1'),
    'precision': ('is_positive AND is_alert_#', 'is_alert_#'),
    'recall': ('is_positive AND is_alert_#', 'is_positive'),
    'f1': ('is_positive AND is_alert_#', '(is_positive::INTEGER + is_alert_#::INTEGER) / 2'),
    'false_positive_rate': ('is_alert_# AND NOT is_positive', 'NOT is_positive' ~ ' AND NOT is_open' * multi_label),
    'mean_absolute_error': (
        'if(is_label(least(reference, predicted_a, predicted_b)), abs(predicted_# - reference), 0)',
        'is_label(least(reference, predicted_a, predicted_b))'
    ),
    'micro_f1': ('2 * n_both_#', 'n_true + n_said_#'),
    'hamming_loss': ('n_true + n_said_# - 2 * n_both_#', 'n_decided')
} %}
{% set weight = 'w' if is_weighted else '1' %}
-- Materialised, or DuckDB would read the items a second time to count the groups.
WITH sums AS MATERIALIZED (
    SELECT
        pair,
        {{ column }} AS group_name,
        {% for side in 'ab' %}
            fsum({{ weight }} * ({{ terms[metric][0].replace('#', side) }})::DOUBLE) AS top_{{ side }},
            fsum({{ weight }} * ({{ terms[metric][1].replace('#', side) }})::DOUBLE) AS bottom_{{ side }},
        {% endfor %}
        count(*) AS n_items
    FROM {{ ref('compared_items') }}
    WHERE NOT is_excluded
    GROUP BY pair, group_name
)

SELECT *
FROM sums
{% if most %}QUALIFY count(*) OVER (PARTITION BY pair) <= {{ most }}{% endif %}
ORDER BY pair, group_name
