-- The items of each comparison, in one slice value, with one weighting as `w`.
-- With `multi_label` it counts labels as `kinds` does, and `is_open` says that `positive` is left undecided.
-- Grain: pair, item_id, and each trial of one model with each of the other.
{% set flags = {'is_positive': 'reference', 'is_alert_a': 'predicted_a', 'is_alert_b': 'predicted_b'} %}
SELECT
    paired.*,
    {% if multi_label %}
        truth.is_positive,
        list_has_any(truth.undecided, getvariable('positive_codes')) AND NOT truth.is_positive AS is_open,
        len(truth.labels) AS n_true,
        getvariable('n_labels') - len(truth.undecided) AS n_decided,
        {% for s in 'ab' %}
            list_has_any(without({{ s }}.labels, truth.undecided), getvariable('positive_codes')) AND NOT is_open
                AS is_alert_{{ s }},
            len(without({{ s }}.labels, truth.undecided)) AS n_said_{{ s }},
            n_true - len(missed_by({{ s }}, truth)) AS n_both_{{ s }},
        {% endfor %}
    {% else %}
        {% for flag, code in flags.items() %}
            {% if positive_codes %}{{ code }} IN ({{ positive_codes | join(', ') }}){% else %}FALSE{% endif %}
                AS {{ flag }},
        {% endfor %}
    {% endif %}
    weight_{{ headline_position }} AS w
FROM {{ ref('paired') }}
{% if multi_label %}
    INNER JOIN {{ ref('label_sets') }} AS truth ON paired.reference = truth.code
    INNER JOIN {{ ref('label_sets') }} AS a ON paired.predicted_a = a.code
    INNER JOIN {{ ref('label_sets') }} AS b ON paired.predicted_b = b.code
{% endif %}
{% if column %}WHERE {{ column }} = {{ value | literal }}{% endif %}
