-- How many edited items now have a text that was only another item's: the sign of rows that moved under their ids.
-- Grain: one row.
WITH cells AS (
    {% for side in ['earlier_rows', 'later_rows'] %}
        SELECT
            '{{ side }}' AS side,
            item_id,
            unnest([{% for name in column_names %}({{ loop.index }}, {{ name | identifier }}), {% endfor %}]) AS cell,
            unnest([{% for name in column_names %}length({{ name | identifier }}), {% endfor %}]) AS size
        FROM {{ source('stored_references_of_' ~ side) }}
        {% if loop.first %}
            UNION ALL
        {% else %}
            SEMI JOIN {{ ref('edited_labels') }} USING (item_id)
        {% endif %}
    {% endfor %}
),

owners AS (
    SELECT
        min(item_id) FILTER (side = 'earlier_rows') AS was,
        min(item_id) FILTER (side = 'later_rows') AS now
    FROM cells
    WHERE size >= 8
    GROUP BY cell
    HAVING count(*) FILTER (side = 'earlier_rows') = 1
)

SELECT count(DISTINCT now) AS n_items FROM owners
WHERE now != was
