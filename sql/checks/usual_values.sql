-- The distinct values of a column of the references, with their counts. Of a `number`, only 0 and the
-- extremes above it. The odd cells are counted in one row, and `odd_values.sql` lists them.
-- Grain: is_odd, and the value or whether it is 0.
{% import 'templates/checked_cells.sql' as cells %}
WITH kinds AS (
    SELECT
        {% if number %}
            is_zero_{{ number }} IS NULL AS is_odd,
            is_zero_{{ number }} AS kind,
            least_{{ number }} AS low,
            greatest_{{ number }} AS high,
        {% else %}
            {{ cells.is_odd(column, uses) }} AS is_odd,
            {% if column == 'unanswerable' %}
                if(is_flagged, 'yes', 'no') AS kind,
            {% else %}
                {{ 'group_' ~ uses[0] if column == 'group' else 'known_label' if column == 'label' else 'split' }} AS kind,
            {% endif %}
            kind AS low,
            kind AS high,
        {% endif %}
        n_rows
    FROM {{ ref('reference_kinds') }}
    WHERE {{ cells.is_needed(column) }}
)

SELECT
    is_odd,
    sum(n_rows) AS n,
    list_distinct([min(low), max(high)]) AS extremes
FROM kinds
GROUP BY is_odd, if(is_odd, NULL, kind)
