{#- A unit's share of what each figure divides by. -#}
{% set shares = {
    'roc_auc': 'greatest(ratio(hits, all_hits), ratio(duds, all_duds))',
    'average_precision': 'ratio(hits, all_hits)',
    'brier_score': '(hits + duds) / weight',
    'calibration_error': '(hits + duds) / weight',
} %}

{#- The intervals of `figures`: each a value that rests on `n` items, with the sums of its units' squared effects. -#}
{% macro score_intervals(figures) -%}
    WITH scaled AS (
        SELECT
            *,
            -- What one of n items would vary by, for their mean to vary as the figure does.
            n * (1 - 1 / n_units) * deletions * (t(effective_units - 1) / z()) ** 2 AS item_variance,
            if(baseline IS NULL, 0, -1) AS bottom
        FROM {{ figures }}
    )

    SELECT
        cell,
        metric,
        baseline,
        candidate,
        value,
        n_units,
        effective_units,
        effective_events,
        n AS effective_n,
        sqrt(influences * ratio(n_units, n_units - 1)) AS std_error,
        greatest(bottom, value - excess_above - reach(value - bottom, item_variance, n)) AS ci_low,
        least(1, value + excess_below + reach(1 - value, item_variance, n)) AS ci_high
    FROM scaled
{%- endmacro %}
