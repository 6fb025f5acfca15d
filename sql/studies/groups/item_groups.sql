-- The group of each scored item, in each column that may say how hard items are.
-- Grain: grouped_by, item_id.
{{ config(materialized='table') }}
WITH named AS (
    {% for name, column, most in groupings %}
        SELECT
            {{ name | literal }} AS grouped_by,
            {{ most }} AS most,
            reference_rows.item_id,
            {{ column | identifier }} AS name
        FROM {{ ref('reference_rows') }} AS reference_rows
        {% if is_declared %}INNER JOIN {{ source('panel_references') }} USING (object, line){% endif %}
        WHERE reference_rows.is_scored AND reference_rows.reference IS NOT NULL
        {{ 'UNION ALL' if not loop.last }}
    {% endfor %}
)

SELECT
    named.*,
    declared_groups.position
FROM named
LEFT JOIN {{ source('declared_groups') }} AS declared_groups USING (name)
WHERE {% if is_declared %}declared_groups.position IS NOT NULL{% else %}name != '(blank)'{% endif %}
QUALIFY count(DISTINCT name) OVER (PARTITION BY grouped_by) <= most
