-- The items of each comparison, in one slice value, with one weighting as `w`.
-- Grain: pair, item_id, and each trial of one model with each of the other.
{% set flags = {'is_positive': 'reference', 'is_alert_a': 'predicted_a', 'is_alert_b': 'predicted_b'} %}
SELECT
    *,
    {% for flag, code in flags.items() %}
        {% if positive_codes and multi_label %}
            {{ code }} IN (SELECT label_sets.code FROM {{ ref('label_sets') }} WHERE label_sets.is_positive)
        {% elif positive_codes %}
            {{ code }} IN ({{ positive_codes | join(', ') }})
        {% else %}
            FALSE
        {% endif %} AS {{ flag }},
    {% endfor %}
    weight_{{ headline_position }} AS w
FROM {{ ref('paired') }}
{% if column %}WHERE {{ column }} = {{ value | literal }}{% endif %}
