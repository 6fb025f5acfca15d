-- The statements that count. A model alone is side 1. In a comparison the baseline is side -1, so that
-- a sum over the sides is a difference. With `by_label`, a cell is that of one label.
-- Grain: cell, side, item.
{% for side, s in sides %}
    SELECT
        cell,
        {{ side }} AS side,
        unit,
        share,
        w,
        stated{{ s }} AS stated,
        clamp(stated{{ s }}, 0, 1) AS probability,
        bin_of(clamp(stated{{ s }}, 0, 1)) AS bin,
        hit{{ s }} AS hit
    FROM {{ ref('label_statements') if by_label else ref('statements') }}
    WHERE is_stated
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
