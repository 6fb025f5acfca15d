-- Items whose place in the exam differs from the reference version before.
-- Numbers may differ in the last digits, which a spreadsheet drops when it saves.
-- Grain: check_name, item_id.
WITH paired AS (
    SELECT
        newer.item_id,
        newer.line,
        older.split AS old_split,
        newer.split AS new_split,
        older.is_labelled AND newer.is_labelled AND (
            abs(older.multiplier - newer.multiplier) > 1e-11 * older.multiplier
            {% for weighting in weightings %}
                {% set i = loop.index0 %}
                OR abs(older.amount_{{ i }} - newer.amount_{{ i }}) > 1e-11 * older.amount_{{ i }}
                OR older.group_{{ i }} != newer.group_{{ i }}
                OR ({{ weighting.per_unit | literal }} AND older.unit != newer.unit)
            {% endfor %}
        ) AS is_reweighted
    FROM {{ ref('reference_rows') }} AS newer
    INNER JOIN {{ source('earlier_rows') }} AS older ON newer.item_id = older.item_id
)

SELECT
    '' AS owner,
    'test_split_is_stable' AS check_name,
    1 AS n,
    line,
    format('{} ({} to {})', item_id, old_split, new_split) AS example
FROM paired
WHERE (old_split = 'test') != (new_split = 'test')
UNION ALL
SELECT
    '' AS owner,
    'weights_are_stable' AS check_name,
    1 AS n,
    line,
    item_id AS example
FROM paired
WHERE is_reweighted
