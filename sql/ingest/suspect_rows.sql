-- Rows that may be subtotals, by a pattern over their filled cells, which `\x1f` separates.
-- Grain: line.
CREATE OR REPLACE TEMP TABLE suspect_rows AS
SELECT line
FROM raw
WHERE
    regexp_full_match(
        concat_ws(chr(31){% for name in names %}, {{ name | identifier }}{% endfor %}),
        {{ pattern | literal }}
    )
