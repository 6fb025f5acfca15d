-- The items of each cell, as compactly as the sampling units allow. A row stands for `n` items of
-- one unit that are alike and each weigh `w`. A unit stands for `copies` units with the same items.
-- A trial is a fraction of an item.
-- Grain: cell, unit, the features, w.
{% set weights %}{% for i in range(n_weightings) %}weight_{{ i }}, {% endfor %}share{% endset %}
CREATE OR REPLACE TEMP TABLE tallies AS
WITH placed AS NOT MATERIALIZED (
    SELECT
        cuts.cut,
        hash(sliced.unit) AS unit,
        {{ features | join(', ') }},
        {{ weights }}
    FROM sliced
    INNER JOIN cuts USING (pair, split, slice, slice_value)
),

{% if has_units %}
    signatures AS (
        SELECT
            cut,
            unit,
            count(*) AS n_items,
            sum(hash(hash('item', {{ features | join(', ') }}, {{ weights }}))) AS signature
        FROM placed
        GROUP BY cut, unit
    ),

    kinds AS (
        SELECT
            cut,
            min(unit) AS unit,
            count(*) AS copies
        FROM signatures
        GROUP BY cut, n_items, signature
    ),

    patterns AS (
        SELECT
            placed.*,
            kinds.copies,
            count(*) AS n
        FROM placed
        INNER JOIN kinds ON placed.cut = kinds.cut AND placed.unit = kinds.unit
        GROUP BY ALL
    )
{% else %}
    kinds AS (
        SELECT
            * EXCLUDE (unit),
            count(*) AS copies
        FROM placed
        GROUP BY ALL
    ),

    patterns AS (
        SELECT
            *,
            1::BIGINT AS n,
            row_number() OVER () AS unit
        FROM kinds
    )
{% endif %}

SELECT
    unit,
    copies,
    n * countable(share) AS n,
    {{ features | join(', ') }},
    cut * {{ n_weightings }} + unnest(range({{ n_weightings }}))::INTEGER AS cell,
    unnest([{% for i in range(n_weightings) %}weight_{{ i }}, {% endfor %}]::DOUBLE[]) / countable(share) AS w
FROM patterns
