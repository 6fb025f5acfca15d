-- The odd values of a column, each with its count and first rows. Free text in a label column has
-- as many values as rows, so past the first few, one value stands for all the rest.
-- Grain: value.
{% import 'templates/checked_cells.sql' as checked %}
WITH cells AS NOT MATERIALIZED (
    SELECT
        item_id,
        place,
        line,
        {% if number %}
            {{ number }} AS value,
            {{ 'weight_text_' ~ uses[0] if column == 'weight' else 'multiplier_text' }} AS cell
        {% elif column == 'label' %}
            label_key AS value,
            label AS cell
        {% elif column == 'split' %}
            split_text AS value,
            split_text AS cell
        {% elif column == 'unanswerable' %}
            flag_text AS value,
            flag_text AS cell
        {% else %}
            coalesce(group_{{ uses[0] }}, group_text_{{ uses[0] }}) AS value,
            group_text_{{ uses[0] }} AS cell
        {% endif %}
    FROM {{ ref('reference_rows') }}
    WHERE
        {{ checked.is_needed(column) }}
        AND {% if number %}NOT is_amount({{ number }}){% else %}{{ checked.is_odd(column, uses) }}{% endif %}
),

odd AS NOT MATERIALIZED (
    SELECT
        value,
        line,
        format(
            '{} ({} {}: {}{})', coalesce(item_id, 'no id'), place, line, {{ prefix | literal }}, quoted(cell)
        ) AS example
    FROM cells
),

listed AS (
    SELECT
        value,
        row_number() OVER (ORDER BY min(line), value) AS position
    FROM odd
    GROUP BY value
    QUALIFY position <= {{ most_values }}
)

SELECT
    min(odd.value) AS value,
    count(*) AS n,
    min_by((odd.line, odd.example), (odd.line, odd.example), {{ most_examples }}) AS examples
FROM odd
LEFT JOIN listed ON odd.value IS NOT DISTINCT FROM listed.value
GROUP BY listed.position
