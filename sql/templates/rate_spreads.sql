{#- The spreads of each class's four rates, beside their `totals`. `rates` gives each one's formula, x, y,
has_high and has_low in the columns of `units`, which has rows only where the class occurs. `deletions`
has, for some formulas, the effect of leaving a row out, to be summed as `deletion_sum`.

Every other unit still counts towards the class's false-positive rate, but units × classes rows would
be too many. So those are counted by size: all the units of a size, less the ones with a row. -#}
{% from 'templates/weighted_means.sql' import spread %}
{% macro rate_spreads(units, totals, sizes, rates, deletions={}) -%}
    WITH limits AS (
        SELECT DISTINCT cell, light FROM {{ sizes }}
    ),

    rates AS (
        SELECT
            {% for formula, _, _, _, _ in rates %}
                max(if(formula = '{{ formula }}', mean, NULL)) AS {{ formula }}_mean,
                max(if(formula = '{{ formula }}', weight, NULL)) AS {{ formula }}_weight,
            {% endfor %}
            slot,
            any_value(limits.light) AS light
        FROM {{ totals }} AS totals
        INNER JOIN limits ON abs(totals.cell) = limits.cell
        GROUP BY slot
    ),

    present AS MATERIALIZED (
        SELECT
            rates.slot,
            if(unit_weight > light, unit_weight, 0) AS size,
            sum(copies) AS n_units,
            fsum(copies * unit_weight) AS weight,
            fsum(copies * unit_weight * unit_weight) AS unit_squares,
            [
                {% for formula, x, y, has_high, has_low in rates %}
                    {{ spread(x, y, formula ~ '_mean', formula ~ '_weight', has_high, has_low) }},
                {% endfor %}
            ] AS spreads,
            [
                {% for formula, _, _, _, _ in rates %}
                    fsum(copies * {{ deletions.get(formula, 0) }}),
                {% endfor %}
            ] AS deletion_sums
        FROM {{ units }} AS units
        INNER JOIN rates ON slot_of(units.cell, units.class) = rates.slot
        GROUP BY rates.slot, size
    ),

    absent AS (
        SELECT
            totals.slot,
            totals.formula,
            totals.mean,
            sizes.n_units - coalesce(present.n_units, 0) AS n_absent,
            greatest(0, sizes.unit_squares - coalesce(present.unit_squares, 0)) AS absent_squares,
            totals.weight - if(
                sizes.size > 0,
                sizes.size,
                least(sizes.light, ratio(absent_squares, abs(sizes.weight - coalesce(present.weight, 0))))
            ) AS rest
        FROM {{ totals }} AS totals
        INNER JOIN {{ sizes }} AS sizes ON abs(totals.cell) = sizes.cell
        LEFT JOIN present ON totals.slot = present.slot AND sizes.size = present.size
        WHERE totals.formula = 'false_positive_rate' AND n_absent > 0
    ),

    parts AS (
        SELECT
            slot,
            unnest([{% for formula, _, _, _, _ in rates %}'{{ formula }}', {% endfor %}]) AS formula,
            unnest(spreads, recursive := TRUE),
            unnest(deletion_sums) AS deletion_sum
        FROM present
        UNION ALL
        SELECT
            slot,
            formula,
            mean * mean * absent_squares AS squares,
            ratio(mean * mean * absent_squares, rest * rest) AS deletions,
            absent_squares AS unit_squares,
            n_absent AS n_units,
            0 AS n_high,
            n_absent AS n_low,
            0 AS deletion_sum
        FROM absent
    ),

    summed AS (
        SELECT
            slot,
            formula,
            fsum(COLUMNS(* EXCLUDE (slot, formula)))
        FROM parts
        GROUP BY slot, formula
    )

    SELECT * EXCLUDE (slot) FROM {{ totals }}
    INNER JOIN summed USING (slot, formula)
{%- endmacro %}
