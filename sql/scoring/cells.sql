-- A cut is the items of one pair, split and slice value. A cell is a cut under one weighting:
-- what each figure is computed over. `top_cost` is the most that one item of the split could cost.

CREATE OR REPLACE TEMP VIEW sliced AS
{% for name, column in slices %}
    SELECT
        *,
        {{ name | literal }} AS slice,
        {% if column %}{{ column }}{% else %}'(all)'{% endif %} AS slice_value
    FROM {{ relation }}
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %};

-- Grain: cut.
CREATE OR REPLACE TEMP TABLE cuts AS
SELECT
    pair,
    split,
    slice,
    slice_value,
    (row_number() OVER ())::INTEGER AS cut,
    max(max(multiplier)) OVER (PARTITION BY pair, split) * greatest(
        (SELECT max(labels.worst_cost) FROM labels),
        getvariable('confident_guess_cost'),
        getvariable('abstained_cost')
    ) AS top_cost
FROM sliced
GROUP BY pair, split, slice, slice_value;

-- Grain: cell.
CREATE OR REPLACE TEMP TABLE cells AS
SELECT
    cuts.*,
    weightings.weighting,
    cuts.cut * {{ weighting_names | length }} + weightings.position AS cell
FROM cuts
CROSS JOIN (
    VALUES
    {% for name in weighting_names %}
        ({{ loop.index0 }}, {{ name | literal }}){{ ',' if not loop.last }}
    {% endfor %}
) AS weightings (position, weighting);

-- A pair's only batch has the figures of the whole set, so it borrows that cell.
-- Grain: pair, split, weighting, slice, slice_value.
CREATE OR REPLACE TEMP VIEW named_cells AS
SELECT * FROM cells
{% if one_batch %}
    UNION ALL
    SELECT cells.* REPLACE ('batch' AS slice, covered.batch AS slice_value)
    FROM cells
    INNER JOIN covered ON cells.pair = covered.pair
    WHERE cells.slice = '(all)'
{% endif %};
