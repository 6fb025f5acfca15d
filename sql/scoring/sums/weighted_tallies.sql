-- `tallies` with a row for each weighting.
-- Grain: cell, unit, item, trial.
{% for i in positions %}
    SELECT
        cell_of(cut, {{ i }}) AS cell,
        unit,
        copies,
        kind,
        mark,
        share,
        multiplier,
        weight_{{ i }} AS weight
    FROM {{ ref('tallies') }}
    INNER JOIN {{ ref('units') }} USING (unit)
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
