-- The items of the units that were kept, as numbers alone. A trial is a `share` of an item.
-- Weightings stay side by side for as long as the rows are many.
-- Grain: unit, item, trial.
{{ config(materialized='table') }}
SELECT
    units.unit,
    kinds.kind,
    kinds.mark,
    {% for i in positions %}sliced.weight_{{ i }}, {% endfor %}
    countable(sliced.share) AS share,
    sliced.multiplier
FROM {{ ref('sliced') }}
INNER JOIN {{ ref('units') }} ON xor(hash(sliced.cut_code), hash(sliced.unit)) = units.unit_code
INNER JOIN {{ ref('kinds') }} ON sliced.kind_code = kinds.kind_code AND kinds.side = 1
