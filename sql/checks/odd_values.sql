-- The odd values of some cells, each with its count and first rows. Free text in a label column has
-- as many values as rows, so past the first few, one value stands for all the rest.
-- Grain: value.
WITH odd AS NOT MATERIALIZED (
    SELECT
        value,
        line,
        format(
            '{} ({} {}: {}{})', coalesce(item_id, 'no id'), place, line, {{ prefix | literal }}, quoted(cell)
        ) AS example
    FROM ({{ cells }})
    WHERE is_odd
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
