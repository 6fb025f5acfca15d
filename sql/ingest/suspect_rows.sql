-- Rows that may be subtotals, by a pattern over their filled cells, which `\x1f` separates. That is
-- slow, so it is tried only where one of the `worded` columns has a `word` of the pattern.
-- Grain: line.
SELECT line
FROM {{ source('raw') }}
WHERE
    CASE
        WHEN FALSE{% for name in worded %} OR regexp_matches({{ name | identifier }}, {{ word | literal }}){% endfor %}
            THEN regexp_full_match(
                concat_ws(chr(31){% for name in names %}, {{ name | identifier }}{% endfor %}),
                {{ pattern | literal }}
            )
    END
