-- Values of a slice that differ only by letter case or Unicode form.
-- Grain: slice, the value in lower case.
SELECT
    '' AS owner,
    'slices_are_spelled_alike' AS check_name,
    1 AS n,
    0 AS line,
    format('{} and {} in {}', quoted(min(spelling)), quoted(max(spelling)), slice) AS example
FROM {{ ref('slice_spellings') }}
GROUP BY slice, lower(nfc_normalize(spelling))
HAVING count(*) > 1
