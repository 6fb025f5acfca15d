-- The items of each cell, as compactly as the sampling units allow. A row stands for `n` items of
-- one unit that are alike and each weigh `w`. A unit stands for `copies` units with the same items.
-- A trial is a fraction of an item.
-- Grain: cell, unit, the features, w. Small units have few like items, which are left on their own rows.
{% set traits = features | join(', ') ~ ', share' %}
CREATE OR REPLACE TEMP TABLE tallies AS
WITH placed AS NOT MATERIALIZED (
    SELECT
        *,
        hash(pair, split, slice, slice_value) AS place,
        hash(unit) AS unit_code
    FROM sliced
),

{% if has_units %}
    signatures AS (
        SELECT
            place,
            unit_code,
            unnest(range({{ n_weightings }}))::INTEGER AS position,
            unnest([
                {% for i in range(n_weightings) %}
                    sum(hash(hash(hash('item', {{ traits }}), weight_{{ i }}))),
                {% endfor %}
            ]) AS signature
        FROM placed
        GROUP BY place, unit_code
    ),

    kinds AS (
        SELECT
            place,
            position,
            min(unit_code) AS unit_code,
            count(*) AS copies
        FROM signatures
        GROUP BY place, position, signature
    ),

    patterns AS (
        SELECT
            place,
            position,
            unit_code AS unit,
            copies,
            {{ traits }},
            CASE position
                {% for i in range(n_weightings) %}WHEN {{ i }} THEN weight_{{ i }} {% endfor %}
            END AS weight,
            {% if has_large_units %}count(*){% else %}1::BIGINT{% endif %} AS n
        FROM placed
        INNER JOIN kinds USING (place, unit_code)
        {% if has_large_units %}GROUP BY ALL{% endif %}
    )
{% else %}
    kinds AS (
        {% for i in range(n_weightings) %}
            SELECT
                place,
                {{ i }} AS position,
                {{ traits }},
                weight_{{ i }} AS weight,
                count(*) AS copies
            FROM placed
            GROUP BY ALL
            {% if not loop.last %}UNION ALL{% endif %}
        {% endfor %}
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
    cuts.cut * {{ n_weightings }} + position AS cell,
    unit,
    copies,
    n * countable(share) AS n,
    {{ features | join(', ') }},
    weight / countable(share) AS w
FROM patterns
INNER JOIN cuts ON patterns.place = hash(cuts.pair, cuts.split, cuts.slice, cuts.slice_value)
