-- A version's rows, counted by all that the checks ask of one row, so that they need not read each.
-- Text that is no label is not told apart. `is_zero_<n>` is NULL for a number that is no amount.
-- Grain: every column but the counts and extremes.
{{ config(materialized='table') }}
SELECT
    reference,
    if(reference IS NULL, NULL, label_key) AS known_label,
    {% if multi_label %}
        reference_labels,
        undecided_labels,
    {% endif %}
    is_labelled,
    is_flagged,
    split,
    is_scored,
    {% for i in grouped %}
        group_{{ i }},
    {% endfor %}
    {% for number in numbers %}
        if(is_amount({{ number }}), {{ number }} = 0, NULL) AS is_zero_{{ number }},
        min({{ number }}) AS least_{{ number }},
        max({{ number }}) AS greatest_{{ number }},
    {% endfor %}
    count(*) AS n_rows,
    count(unit) AS n_with_unit
FROM {{ ref('reference_rows') }}
GROUP BY ALL
