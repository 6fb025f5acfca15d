{#- What every weighted mean shares. A unit brings the weight x and the weighted sum y, and the mean is
the ratio of their totals. docs/metrics.md explains the formulas. -#}

{#- How units scatter about a `mean` of total `weight`: each one's gap, and the effect of deleting it. -#}
{% macro spread(x, y, mean, weight, has_high, has_low) -%}
    {%- set gap = '(' ~ y ~ ' - ' ~ mean ~ ' * (' ~ x ~ '))' -%}
    {%- set deletion = gap ~ ' / nullif(' ~ weight ~ ' - (' ~ x ~ '), 0)' -%}
    {
        'squares': fsum(copies * {{ gap }} * {{ gap }}),
        'deletions': fsum(copies * ({{ deletion }}) * ({{ deletion }})),
        'unit_squares': fsum(copies * ({{ x }}) * ({{ x }})),
        'n_units': sum(copies * ({{ x }} > 0)::INTEGER),
        'n_high': sum(copies * ({{ has_high }})::INTEGER),
        'n_low': sum(copies * ({{ has_low }})::INTEGER)
    }
{%- endmacro %}

{#- Each mean's cluster-robust error and effective sample size. `relation` has a spread's columns, and
cell, formula, class, weight, weight2, n_items, mean and mean_square. -#}
{% macro effective_sizes(relation) -%}
    WITH variances AS (
        SELECT
            *,
            weight * weight / weight2 AS kish_n,
            weight * weight / unit_squares AS effective_units,
            squares / (weight * weight) AS linear_variance,
            -- What is left of a constant value is rounding.
            if(mean_square - mean * mean > 1e-12 * mean_square, mean_square - mean * mean, 0) AS item_variance
        FROM {{ relation }}
    ),

    jackknifed AS (
        SELECT
            *,
            least(n_high, n_low) * effective_units / n_units AS effective_events,
            (1 - 1 / n_units) * deletions * (t(effective_units - 1) / z()) ** 2 AS jackknife_variance
        FROM variances
    ),

    inflated AS (
        SELECT
            *,
            -- The mean's variance over an item's: at least as for independent items, and at most as
            -- for units whose items all agree.
            CASE
                WHEN n_units = 1 THEN 1
                WHEN item_variance = 0 THEN 1 / kish_n
                ELSE least(
                    greatest(jackknife_variance / item_variance, 1 / kish_n),
                    greatest(1 / effective_units, linear_variance / item_variance)
                )
            END AS inflation
        FROM jackknifed
    )

    SELECT
        cell,
        formula,
        class,
        weight,
        mean,
        whole(n_items) AS n_items,
        n_units::BIGINT AS n_units,
        effective_units,
        effective_events,
        item_variance,
        linear_variance,
        sqrt(linear_variance * ratio(n_units, n_units - 1)) AS std_error,
        -- Few events say little of how errors cluster, so the guard assumes that they do.
        1 / (inflation + greatest(1 / effective_units - inflation, 0) / (3 + effective_events ** 2)) AS effective_n,
        -- A cost's guard is against unseen costly items. It must not also inflate the spread that was seen.
        if(n_units > 1, least(item_variance, effective_n * jackknife_variance), item_variance) AS seen_variance
    FROM inflated
{%- endmacro %}

{#- The same for rates with Wilson's interval, from rows of cell, class, x, y, weight2 and n_items. -#}
{% macro rates_of_units(units) -%}
    WITH placed AS (
        SELECT
            *,
            1 AS copies,
            fsum(x) OVER rate AS weight,
            fsum(y) OVER rate / weight AS mean
        FROM {{ units }}
        WINDOW rate AS (PARTITION BY cell, class)
    ),

    summed AS (
        SELECT
            cell,
            class,
            'rate' AS formula,
            any_value(placed.weight) AS weight,
            any_value(placed.mean) AS mean,
            any_value(placed.mean) AS mean_square,
            fsum(weight2) AS weight2,
            sum(n_items) AS n_items,
            unnest({{ spread('x', 'y', 'placed.mean', 'placed.weight', 'has_high', 'has_low') }})
        FROM placed
        GROUP BY cell, class
    ),

    sized AS ({{ effective_sizes('summed') }}),

    shifted AS (
        SELECT
            *,
            corrected(mean, effective_n) AS from_below,
            corrected(1 - mean, effective_n) AS from_above
        FROM sized
    )

    SELECT
        *,
        clamp(wilson_low(from_below, effective_n), 0, 1) AS ci_low,
        clamp(1 - wilson_low(from_above, effective_n), 0, 1) AS ci_high
    FROM shifted
{%- endmacro %}
