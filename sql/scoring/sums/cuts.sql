-- A cut is the items of one pair, split and slice value.
-- `top_cost` is the most that one item of the split could cost.
-- Grain: cut.
{{ config(materialized='table') }}
WITH combinations AS (
    SELECT
        pair,
        split,
        {% for _, column in cut_by %}
            {{ column }} AS value_{{ loop.index }},
        {% endfor %}
        max(multiplier) AS multiplier
    FROM {{ ref('sample') }}
    GROUP BY ALL
),

named AS (
    SELECT
        pair,
        split,
        multiplier,
        unnest([{% for _ in cut_by %}{{ loop.index }}, {% endfor %}]) AS slice_number,
        unnest([{% for name, _ in cut_by %}{{ name | literal }}, {% endfor %}]) AS slice,
        unnest([{% for _ in cut_by %}value_{{ loop.index }}, {% endfor %}]) AS slice_value
    FROM combinations
)

SELECT
    pair,
    split,
    slice,
    slice_value,
    hash('cut', slice_number, pair, split, slice_value) AS cut_code,
    (row_number() OVER ())::INTEGER AS cut,
    max(max(multiplier)) OVER (PARTITION BY pair, split) * getvariable('top_cost') AS top_cost
FROM named
GROUP BY pair, split, slice_number, slice, slice_value
