-- The items once for the whole set, and once for each slice of this pass.
-- Grain: cut_code, item_id, trial.
{% for name, column in cut_by %}
    SELECT
        *,
        hash('cut', {{ loop.index }}, pair, split, {{ column }}) AS cut_code
    FROM {{ ref('sample') }}
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
