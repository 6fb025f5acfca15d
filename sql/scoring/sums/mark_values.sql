-- The metrics that are a weighted mean over items. An item brings `x` to the divisor and `y` to the
-- sum, for each unit of its weight. A cost's `y` is still to be multiplied by the item's multiplier.
-- To add such a metric, add a line here and declare it in fourcounts/base/metrics.py. Its interval
-- and its paired interval follow.
-- A mean is well determined only if many units hold a high value, and many a low one.
-- An item that makes several decisions, such as one for each label, says into how many `parts` it falls. Its
-- interval is then that of a rate over the parts, each of which is 0 or `extent`.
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
    ('micro_f1', 'kept * (n_true + n_said) / 2', '2 * n_both / (n_true + n_said)')
    + (('n_true + n_said',) if multi_label else ()),
    ('expected_cost', 'kept', 'coalesce(price, 0)'),
] + [
    ('micro_recall', 'kept * n_true', 'n_both / n_true'),
] * (multi_label or bucket_answers) + [
    ('hamming_loss', 'kept * n_decided', '(n_true + n_said - 2 * n_both) / n_decided', 'n_decided'),
    ('samples_f1', 'kept', 'coalesce(ratio(2 * n_both, n_true + n_said), is_right(outcome)::INT)', 'n_true + n_said'),
] * multi_label + [
    ('hierarchical_precision', 'kept * nodes_said', 'nodes_both / nodes_said', 'nodes_said'),
    ('hierarchical_recall', 'kept * nodes_true', 'nodes_both / nodes_true', 'nodes_true'),
    (
        'hierarchical_f1', 'kept * (nodes_true + nodes_said) / 2', '2 * nodes_both / (nodes_true + nodes_said)',
        'nodes_true + nodes_said'
    ),
] * (n_levels > 1) + [
    ('graded_accuracy', 'kept * is_graded::INT', 'is_right(outcome)'),
    ('mean_absolute_error', 'kept * is_graded::INT', 'abs(steps)', "getvariable('n_labels') - 1"),
    ('mean_signed_error', 'kept * is_graded::INT', 'steps', "getvariable('n_labels') - 1"),
    ('within_one_accuracy', 'kept', 'is_right(outcome) OR coalesce(abs(steps) = 1, FALSE)'),
] * is_ordered %}
{% for depth in range(2, n_levels) %}
    {% set _ = means.append(('level_accuracy_' ~ depth, 'kept', 'is_right(outcome) OR nodes_both >= ' ~ depth)) %}
{% endfor %}
{% for k in [2, 3, 5] if has_ranks %}
    {% set _ = means.append((
        'top_' ~ k ~ '_accuracy', 'kept * labelled * (place IS NOT NULL)::INT', 'place <= ' ~ k
    )) %}
{% endfor %}
-- Micro-F1, 2 tp / (support + predicted), is a mean in which each of the two carries half an item.
-- `micro_recall` and `graded_accuracy` are not published: other figures borrow their sizes.
WITH marks AS (
    SELECT DISTINCT
        COLUMNS(lambda name: name NOT IN ('kind_code', 'kind', 'reference', 'predicted') AND name NOT LIKE '%classes'),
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
            {% for mean in means %}
                '{{ mean[0] }}',
            {% endfor %}
        ]) AS formula,
        unnest([
            {% for mean in means %}
                ({{ mean[1] }})::DOUBLE,
            {% endfor %}
        ]) AS x,
        unnest([
            {% for mean in means %}
                ({{ mean[2] }})::DOUBLE,
            {% endfor %}
        ]) AS value,
        unnest([
            {% for mean in means %}
                ({{ mean[3] | default('NULL') }})::DOUBLE,
            {% endfor %}
        ]) AS parts
    FROM marks
),

declared AS (
    SELECT
        valued.* REPLACE (greatest(1, valued.parts) AS parts),
        if(valued.parts IS NULL, 0, metric_names.top) AS extent,
        coalesce(metric_names.interval = 'cost', FALSE) AS is_cost
    FROM valued
    LEFT JOIN {{ source('metric_names') }} ON valued.formula = metric_names.metric
    WHERE valued.x > 0 AND (metric_names.metric IS NOT NULL OR valued.formula IN ('micro_recall', 'graded_accuracy'))
)

SELECT
    * EXCLUDE (value),
    x * value AS y,
    if(is_cost, is_costly(value), value != 0) AS is_high,
    if(is_cost, NOT is_high, abs(value) < 1) AS is_low,
    FALSE AS is_unequal
FROM declared
