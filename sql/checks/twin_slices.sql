-- Values of a slice that differ only by letter case or Unicode form.
WITH spellings AS (
    {% for name in names %}
        SELECT DISTINCT
            {{ name | literal }} AS slice,
            slice_{{ loop.index0 }} AS spelling
        FROM reference_rows
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
)

SELECT
    '' AS owner,
    'slices_are_spelled_alike' AS check_name,
    1 AS n,
    0 AS line,
    format('{} and {} in {}', quoted(min(spelling)), quoted(max(spelling)), slice) AS example
FROM spellings
GROUP BY slice, lower(nfc_normalize(spelling))
HAVING count(*) > 1
