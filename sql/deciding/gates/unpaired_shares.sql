-- The share of one comparison's items that is left out because one model or the other is missing them.
-- Grain: weighting, slice, slice_value.
WITH grouped AS (
    SELECT
        *,
        unnest([
            {% for name, column in slices %}{ 'slice': {{ name | literal }}, 'slice_value': {{ column }} },
            {% endfor %}
            { 'slice': '(all)', 'slice_value': '(all)' }
        ], recursive := TRUE)
    FROM {{ ref('paired') }}
)

{% for name in weighting_names %}
    SELECT
        split,
        {{ name | literal }} AS weighting,
        slice,
        slice_value,
        'missing_rate' AS metric,
        '(all)' AS class,
        ratio(fsum(weight_{{ loop.index0 }} * is_excluded::INTEGER), fsum(weight_{{ loop.index0 }})) AS value
    FROM grouped
    GROUP BY split, slice, slice_value
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
