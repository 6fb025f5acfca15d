-- The sums of `unit_effects` that the intervals need.
-- Grain: cell, formula.
{{ config(materialized='table') }}
SELECT
    cell,
    fsum(copies * shift_deletion) AS shift_deletions,
    unnest([
        {% for name in jackknifed %}
            {
                'formula': '{{ name }}',
                'linear_variance': fsum(copies * {{ name }}_influence * {{ name }}_influence),
                'deletion_squares': fsum(copies * {{ name }}_deletion * {{ name }}_deletion)
            },
        {% endfor %}
    ], recursive := TRUE)
FROM {{ ref('unit_effects') }}
GROUP BY cell
