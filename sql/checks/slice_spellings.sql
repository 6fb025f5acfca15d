-- The values that each declared slice has in a version.
-- Grain: slice, spelling.
{{ config(materialized='table') }}
{% for name in names %}
    SELECT
        {{ name | literal }} AS slice,
        slice_{{ loop.index0 }} AS spelling
    FROM {{ ref('reference_rows') }}
    GROUP BY spelling
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
