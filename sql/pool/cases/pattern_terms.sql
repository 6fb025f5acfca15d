-- The same as `case_terms` for the figures of one class. All that they ask of an item is whether it belongs to
-- the class, and which models said so. `share` is the class's true share of the pool, whatever was said.
-- Grain: formula, is_kept, is_true, said_a, said_b.
{{ config(materialized='table') }}
{% set rates = [
    ('precision', 'kept * said', 'kept * said * belongs'),
    ('recall', 'kept * belongs', 'kept * said * belongs'),
    ('f1', 'kept * (said + belongs) / 2', 'kept * said * belongs'),
    ('false_positive_rate', 'kept * (1 - belongs)', 'kept * said * (1 - belongs)'),
    ('share', '1', 'belongs'),
] %}
WITH patterns AS (
    SELECT
        numbers.n & 1 AS kept,
        (numbers.n >> 1) & 1 AS belongs,
        (numbers.n >> 2) & 1 AS said_b,
        (numbers.n >> 3) & 1 AS said_a
    FROM range({{ 16 if is_paired else 8 }}) AS numbers (n)
),

terms AS (
    {% for name, x, y in rates %}
        SELECT
            '{{ name }}' AS formula,
            {% for s in ['_a', '_b'] %}
                {% set is_side = is_paired or s == '_b' %}
                ({{ x | replace('said', 'said' ~ s) if is_side else 0 }})::DOUBLE AS x{{ s }},
                ({{ y | replace('said', 'said' ~ s) if is_side else 0 }})::DOUBLE AS y{{ s }},
            {% endfor %}
            kept = 1 AS is_kept,
            belongs = 1 AS is_true,
            patterns.said_a = 1 AS is_said_a,
            patterns.said_b = 1 AS is_said_b
        FROM patterns
        {% if not loop.last %}UNION ALL{% endif %}
    {% endfor %}
)

SELECT * FROM terms
SEMI JOIN {{ source('wanted_formulas') }} USING (formula)
