-- The differences that are no mean of item-by-item changes, because the models divide by different
-- totals. A unit's effect on the difference is its effect on the candidate less that on the baseline.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
{% set sums %}
    fsum(copies * influence * influence) AS linear_variance,
    fsum(copies * deletion * deletion) AS deletion_squares
{% endset %}
WITH ratio_effects AS (
    SELECT
        units.cell,
        totals.formula,
        units.copies,
        sum(units.side * (y - means.mean * x) / means.weight) AS influence,
        sum(units.side * if(means.n_units = 1, 0, ratio(y - means.mean * x, means.weight - x))) AS deletion
    FROM {{ ref('unit_means') }} AS units
    INNER JOIN {{ ref('mean_totals') }} AS totals ON units.cell = totals.cell AND units.term = totals.term
    INNER JOIN {{ ref('means') }} ON units.side * units.cell = means.cell AND totals.formula = means.formula
    WHERE totals.is_unequal
    GROUP BY units.cell, totals.formula, units.unit, units.copies
),

{% set rates = {'precision': 'tp_{0} + fp_{0}', 'f1': '2 * tp_{0} + fp_{0} + fn_{0}'} %}
-- F1 is 2 tp over its divisor, and `means` has it as Jaccard's index.
rates AS (
    SELECT
        {% for formula in rates %}
            {% for s, sign in [('a', '<'), ('b', '>')] %}
                any_value({
                    'value': {{ 'f1_of_jaccard(mean)' if formula == 'f1' else 'mean' }},
                    'divisor': {{ 'weight * (1 + mean)' if formula == 'f1' else 'weight' }},
                    'n_units': n_units
                }) FILTER (formula = '{{ formula }}' AND cell {{ sign }} 0) AS {{ formula }}_{{ s }},
            {% endfor %}
        {% endfor %}
        slot_of(abs(cell), class) AS slot
    FROM {{ ref('means') }}
    WHERE class >= 0
    GROUP BY slot
),

class_effects AS (
    {% for formula, divisor in rates.items() %}
        SELECT
            {% for s in 'ab' %}
                {% set x, rate = divisor.format(s), formula ~ '_' ~ s %}
                {{ 2 if formula == 'f1' else 1 }} * tp_{{ s }} - {{ rate }}.value * ({{ x }}) AS gap_{{ s }},
                gap_{{ s }} / {{ rate }}.divisor AS influence_{{ s }},
                coalesce(if({{ rate }}.n_units = 1, 0, ratio(gap_{{ s }}, {{ rate }}.divisor - ({{ x }}))), 0)
                    AS deletion_{{ s }},
            {% endfor %}
            cell,
            '{{ formula }}' AS formula,
            class,
            copies
        FROM {{ ref('paired_classes') }}
        INNER JOIN rates ON slot_of(paired_classes.cell, paired_classes.class) = rates.slot
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
),

class_changes AS (
    SELECT
        *,
        influence_b - influence_a AS influence,
        deletion_b - deletion_a AS deletion
    FROM class_effects
),

unit_changes AS (
    SELECT
        abs(cell) AS compared_cell,
        copies,
        sum(sign(cell) * COLUMNS('.*_(influence|deletion)$'))
    FROM {{ ref('unit_effects') }}
    GROUP BY compared_cell, unit, copies
)

SELECT
    cell,
    formula,
    -1 AS class,
    {{ sums }}
FROM ratio_effects
GROUP BY cell, formula
UNION ALL
SELECT
    cell,
    formula,
    class,
    {{ sums }}
FROM class_changes
GROUP BY cell, formula, class
UNION ALL
SELECT
    compared_cell AS cell,
    unnest([
        {% for name in jackknifed %}
            {
                'formula': '{{ name }}',
                'class': -1,
                'linear_variance': fsum(copies * {{ name }}_influence * {{ name }}_influence),
                'deletion_squares': fsum(copies * {{ name }}_deletion * {{ name }}_deletion)
            },
        {% endfor %}
    ], recursive := TRUE)
FROM unit_changes
GROUP BY compared_cell
