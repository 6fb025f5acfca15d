-- The metrics that are a weighted mean over items. An item brings `x` to the divisor and `y` to the
-- sum, for each unit of its weight. A cost's `y` is still to be multiplied by the item's multiplier.
-- To add such a metric, add a line here and declare it in fourcounts/base/metrics.py. Its interval
-- and its paired interval follow.
-- A mean is well determined only if many units hold a high value, and many a low one.
-- Grain: mark, side, formula; where the item counts.
{{ config(materialized='table') }}
{% set means = [
    ('strict_accuracy', 'kept', 'is_right(outcome)'),
    ('bucketed_accuracy', 'kept', 'is_right_bucket(outcome)'),
    ('within_bucket_rate', 'kept', "outcome = 'within_bucket'"),
    ('cross_bucket_rate', 'kept', "outcome = 'cross_bucket'"),
    ('abstention_rate', 'kept', "outcome IN ('abstained', 'correct_abstention')"),
    ('invalid_rate', 'kept', "outcome = 'invalid'"),
    ('missing_rate', '1', "outcome = 'missing'"),
    ('alert_rate', 'kept', 'is_alert'),
    ('miss_rate', 'kept', 'is_positive AND NOT is_alert'),
    ('confident_guess_rate', 'kept * (1 - labelled)', 'is_answered'),
    ('answered_accuracy', 'kept * answered', 'is_right(outcome)'),
    ('answerable_accuracy', 'kept * labelled', 'is_right(outcome)'),
    ('micro_f1', 'kept * (labelled + answered) / 2', 'is_right(outcome)'),
    ('expected_cost', 'kept', 'coalesce(price, 0)'),
] %}
-- Micro-F1, 2 tp / (support + predicted), is a mean in which each of the two carries half an item.
WITH marks AS (
    SELECT DISTINCT
        * EXCLUDE (kind_code, kind, reference, predicted),
        (NOT is_excluded)::INTEGER AS kept,
        has_label::INTEGER AS labelled,
        is_answered::INTEGER AS answered
    FROM {{ ref('kinds') }}
),

valued AS (
    SELECT
        mark,
        side,
        unnest(range({{ means | length }}))::TINYINT AS position,
        unnest([
            {% for name, _, _ in means %}
                '{{ name }}',
            {% endfor %}
        ]) AS formula,
        unnest([
            {% for _, weight, _ in means %}
                ({{ weight }})::DOUBLE,
            {% endfor %}
        ]) AS x,
        unnest([
            {% for _, _, value in means %}
                ({{ value }})::DOUBLE,
            {% endfor %}
        ]) AS value
    FROM marks
),

declared AS (
    SELECT
        valued.*,
        coalesce(metric_names.interval = 'cost', FALSE) AS is_cost
    FROM valued
    LEFT JOIN {{ source('metric_names') }} ON valued.formula = metric_names.metric
    WHERE valued.x > 0 AND (metric_names.metric IS NOT NULL OR valued.formula = 'answerable_accuracy')
)

SELECT
    * EXCLUDE (value),
    x * value AS y,
    if(is_cost, is_costly(value), value > 0) AS is_high,
    NOT is_high AS is_low,
    FALSE AS is_unequal
FROM declared
