-- How many rows of each stratum lie in each cut, by their answers. A cut is a subject's rows in one split and
-- slice value.
-- Grain: cut, stratum, answers.
{{ config(materialized='table') }}
{% for name, column in cut_by %}
    SELECT
        hash('cut', {{ loop.index }}, pair, split, {{ column }}) AS cut,
        pair,
        split,
        {{ name | literal }} AS slice,
        {{ column }} AS slice_value,
        stratum,
        answers,
        fsum(share) AS n_rows
    FROM {{ ref('placed_pool') }}
    WHERE is_inside
    GROUP BY ALL
    {% if not loop.last %}UNION ALL{% endif %}
{% endfor %}
