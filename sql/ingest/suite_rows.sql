-- A stored file under the column names that users' suites know, and the id to show for each row.
-- A row whose split is not known may be a test item too.
-- Grain: line.
{% set stored = {'item_id': 'item_id', 'label': 'label', 'split': 'split_text', 'unanswerable': 'flag_text'}
    if of_references else {'item_id': 'item_id', 'label': 'raw_prediction', 'score': 'score', 'confidence': 'confidence'} %}
{% set is_secret = "coalesce(split = 'test', TRUE)" if of_references else 'FALSE' %}
SELECT
    {% for key in keys %}
        {% if key in stored %}
            {{ stored[key] }}
        {% elif of_references %}
            {{ ('ref_' ~ key) | identifier }}
        {% elif key == 'model' %}
            {{ model | literal }}
        {% elif key.startswith('p_') %}
            probabilities[{{ key[2:] | literal }}]
        {% else %}
            {{ ('pred_' ~ key) | identifier }}
        {% endif %} AS {{ key | identifier }},
    {% endfor %}
    {{ is_secret }} AS {{ 'is secret' | identifier }},
    if({{ is_secret }}, NULL, item_id) AS {{ 'shown id' | identifier }}
FROM {{ rows }}
ORDER BY line
