-- Units with items both in test and in another split.
WITH elsewhere AS (
    SELECT
        unit,
        min(split) AS other_split
    FROM reference_rows
    WHERE split != 'test' AND unit IS NOT NULL
    GROUP BY unit
)

SELECT
    '' AS owner,
    'no_unit_leaks_into_test' AS check_name,
    1 AS n,
    min(tested.line) AS line,
    quoted(elsewhere.unit) || ' (also in ' || elsewhere.other_split || ')' AS example
FROM reference_rows AS tested
INNER JOIN elsewhere ON tested.unit = elsewhere.unit
WHERE tested.split = 'test'
GROUP BY elsewhere.unit, elsewhere.other_split
