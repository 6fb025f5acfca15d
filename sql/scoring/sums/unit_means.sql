-- `unit_mean_sums` with a row for each weighting.
-- Grain: cell, unit, term, side.
{% for i in positions %}
    SELECT
        cell_of(cut, {{ i }}) AS cell,
        unit,
        copies,
        term,
        side,
        x_{{ i }} AS x,
        y_{{ i }} AS y,
        has_high_{{ i }} AS has_high,
        has_low_{{ i }} AS has_low
    FROM {{ ref('unit_mean_sums') }}
    INNER JOIN {{ ref('units') }} USING (unit)
    WHERE n_rows_{{ i }} > 0
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
