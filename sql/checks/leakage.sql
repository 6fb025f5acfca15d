-- Units with items both in test and in another split.
-- Grain: unit.
WITH tested AS MATERIALIZED (
    SELECT
        unit,
        min(line) AS line
    FROM {{ ref('reference_rows') }}
    WHERE split = 'test'
    GROUP BY unit
)

SELECT
    '' AS owner,
    'no_unit_leaks_into_test' AS check_name,
    1 AS n,
    tested.line,
    quoted(tested.unit) || ' (also in ' || min(elsewhere.split) || ')' AS example
FROM {{ ref('reference_rows') }} AS elsewhere
INNER JOIN tested ON elsewhere.unit = tested.unit
WHERE elsewhere.split != 'test'
GROUP BY tested.unit, tested.line
