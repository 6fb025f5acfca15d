{#- Adds each side's outcome, exclusion, price and cost to the rows of `answered`, which have `reference`,
`multiplier`, and for each suffix `pair` and `predicted`. `price` is the cost before the multiplier.
`left_out` lists the outcomes that a pair excludes, as `missing: exclude` does those that are missing.
With `multi_label`, `labels` is `label_sets`, and the labels that a reference leaves undecided do not count. -#}
{% macro judged(answered, suffixes, labels, cost_pairs, left_out, has_costs, multi_label=False) -%}
    WITH decided AS (
        SELECT
            {% for s in suffixes %}
                CASE
                    WHEN predicted{{ s }} = missing_code() THEN 'missing'::OUTCOME
                    WHEN predicted{{ s }} = invalid_code() THEN 'invalid'::OUTCOME
                    WHEN NOT is_label(reference) AND is_label(predicted{{ s }}) THEN 'confident_guess'::OUTCOME
                    WHEN NOT is_label(reference) THEN 'correct_abstention'::OUTCOME
                    WHEN predicted{{ s }} = abstained_code() THEN 'abstained'::OUTCOME
                    WHEN predicted{{ s }} = reference THEN 'correct'::OUTCOME
                    {% if multi_label %}
                        {% set said = 'without(guess' ~ s ~ '.labels, truth.undecided)' %}
                        WHEN len(truth.undecided) > 0 THEN CASE
                            WHEN {{ said }} = truth.labels THEN 'correct'::OUTCOME
                            WHEN buckets_code({{ said }}) = truth.bucket THEN 'within_bucket'::OUTCOME
                            ELSE 'cross_bucket'::OUTCOME
                        END
                    {% endif %}
                    WHEN guess{{ s }}.bucket = truth.bucket THEN 'within_bucket'::OUTCOME
                    ELSE 'cross_bucket'::OUTCOME
                END AS outcome{{ s }},
                (predicted{{ s }} = missing_code() AND getvariable('exclude_missing'))
                {% for pair, outcomes in left_out %}
                    OR (pair{{ s }} = {{ pair }} AND outcome{{ s }} IN ({{ outcomes | map('literal') | join(', ') }}))
                {% endfor %}
                AS is_excluded{{ s }},
                {% if multi_label and has_costs %}
                    if(
                        outcome{{ s }} IN ('within_bucket'::OUTCOME, 'cross_bucket'::OUTCOME),
                        missed_cost(missed_by(guess{{ s }}, truth)) + false_alarm_cost(added_by(guess{{ s }}, truth)),
                        NULL
                    ) AS own_cost{{ s }},
                {% endif %}
            {% endfor %}
            answered.*,
            truth.worst_cost
        FROM {{ answered }} AS answered
        LEFT JOIN {{ labels }} AS truth ON answered.reference = truth.code
        {% for s in suffixes %}
            LEFT JOIN {{ labels }} AS guess{{ s }} ON answered.predicted{{ s }} = guess{{ s }}.code
        {% endfor %}
    )

    SELECT
        {% for s in suffixes %}
            {% if has_costs %}
                CASE
                    WHEN is_excluded{{ s }} THEN NULL
                    {% set own = 'own_cost' ~ s if multi_label else 'own' ~ s ~ '.cost' %}
                    WHEN {{ own }} IS NOT NULL THEN {{ own }}
                    WHEN is_right(outcome{{ s }}) THEN 0
                    WHEN NOT is_label(decided.reference) THEN getvariable('confident_guess_cost')
                    WHEN outcome{{ s }} = 'cross_bucket'::OUTCOME THEN getvariable('cross_bucket_cost')
                    WHEN outcome{{ s }} = 'within_bucket'::OUTCOME THEN getvariable('within_bucket_cost')
                    WHEN outcome{{ s }} = 'abstained'::OUTCOME THEN getvariable('abstained_cost')
                    ELSE worst_cost
                END AS price{{ s }},
            {% else %}
                NULL::DOUBLE AS price{{ s }},
            {% endif %}
            multiplier * price{{ s }} AS cost{{ s }},
        {% endfor %}
        decided.* EXCLUDE (worst_cost{% for s in suffixes if multi_label and has_costs %}, own_cost{{ s }}{% endfor %})
    FROM decided
    {% for s in suffixes if has_costs and not multi_label %}
        LEFT JOIN {{ cost_pairs }} AS own{{ s }}
            ON decided.reference = own{{ s }}.reference AND decided.predicted{{ s }} = own{{ s }}.predicted
    {% endfor %}
{%- endmacro %}
