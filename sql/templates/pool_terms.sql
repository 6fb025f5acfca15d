{#- What the figures of a pool share. docs/few-labels.md explains the formulas. -#}

{#- The terms of every wanted figure for some `cases`, which are rows of `answers` and `reference`.
A case with no reference has a row for each thing that a label could make of it. -#}
{% macro terms_of(cases, classes, case_terms, pattern_terms, said_classes, judged_cases, members) -%}
    SELECT cases.*, terms.* EXCLUDE (answers, reference), -1 AS class
    FROM {{ cases }} AS cases
    INNER JOIN {{ case_terms }} AS terms
        ON cases.answers = terms.answers AND coalesce(cases.reference, terms.reference) = terms.reference
    UNION BY NAME
    SELECT cases.*, terms.formula, FALSE AS is_cost, terms.x_a, terms.y_a, terms.x_b, terms.y_b, classes.class
    FROM {{ cases }} AS cases
    INNER JOIN (SELECT DISTINCT answers, is_excluded FROM {{ judged_cases }}) AS judged USING (answers)
    CROSS JOIN {{ classes }} AS classes
    LEFT JOIN {{ said_classes }} AS said ON cases.answers = said.answers AND classes.class = said.class
    LEFT JOIN {{ members }} AS truth ON cases.reference = truth.code AND classes.class = truth.class
    INNER JOIN {{ pattern_terms }} AS terms
        ON
            terms.is_kept != judged.is_excluded
            AND terms.is_said_a = coalesce(said.is_said_a, FALSE)
            AND terms.is_said_b = coalesce(said.is_said_b, FALSE)
            AND (cases.reference IS NULL OR terms.is_true = (truth.code IS NOT NULL))
{%- endmacro %}

{#- From the totals X_a to Y_b: each model's figure, and what turns an item's terms into one ratio whose
value is their difference. With a common divisor that is the plain change, and otherwise its linear part. -#}
{% macro linear_form(is_paired) -%}
    ratio(total_y_b, total_x_b) AS candidate,
    {% if is_paired %}
        ratio(total_y_a, total_x_a) AS baseline,
        candidate - baseline AS value,
        (total_x_a + total_x_b) / 2 AS divisor,
        {
            'y_a': -ratio(divisor, total_x_a),
            'y_b': ratio(divisor, total_x_b),
            'x_a': value / 2 + baseline * ratio(divisor, total_x_a),
            'x_b': value / 2 - candidate * ratio(divisor, total_x_b),
            'x': 0.5::DOUBLE
        } AS form
    {% else %}
        NULL::DOUBLE AS baseline,
        candidate AS value,
        total_x_b AS divisor,
        {'y_a': 0::DOUBLE, 'y_b': 1::DOUBLE, 'x_a': 0::DOUBLE, 'x_b': 0::DOUBLE, 'x': 1::DOUBLE} AS form
    {% endif %}
{%- endmacro %}

{% macro x_of() -%}
    form.x * (x_a + x_b)
{%- endmacro %}

{% macro y_of(multiplier) -%}
    (if(is_cost, {{ multiplier }}, 1) * (form.y_a * y_a + form.y_b * y_b) + form.x_a * x_a + form.x_b * x_b)
{%- endmacro %}
