-- The sampling units of each cut. Units with the same items under every weighting are kept once,
-- and stand for `copies`. Most are, in a slice or where each item is a unit.
-- Grain: unit.
{{ config(materialized='table') }}
{% set item %}
    hash(hash(kind_code, share, multiplier{% for i in positions %}, weight_{{ i }}{% endfor %}))
{% endset %}
WITH signatures AS (
    SELECT
        cut_code,
        hash(unit) AS unit_code,
        {% if has_units %}sum({{ item }}){% else %}{{ item }}{% endif %} AS signature
    FROM {{ ref('sliced') }}
    {% if has_units %}GROUP BY cut_code, unit_code{% endif %}
),

distinct_units AS (
    SELECT
        cut_code,
        min(unit_code) AS unit_code,
        count(*)::INTEGER AS copies
    FROM signatures
    GROUP BY cut_code, signature
)

SELECT
    cuts.cut,
    -- `cut_code` ends in an xor with the hash of the slice value, which a unit of that name would undo.
    xor(hash(cut_code), unit_code) AS unit_code,
    copies,
    (row_number() OVER ())::INTEGER AS unit
FROM distinct_units
INNER JOIN {{ ref('cuts') }} USING (cut_code)
