-- A cell is a cut under one weighting: what each figure is computed over.
-- In a comparison, the baseline's own figures go under the negative of the cell's number.
-- Grain: cell.
SELECT
    cuts.*,
    unnest([{% for name in weighting_names %}{{ name | literal }}, {% endfor %}]) AS weighting,
    unnest([{% for i in positions %}cell_of(cut, {{ i }}), {% endfor %}]) AS cell
FROM {{ ref('cuts') }}
