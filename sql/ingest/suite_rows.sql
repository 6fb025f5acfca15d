-- A stored file under the column names that users' suites know, and which rows are test items.
-- A row whose split is not known may be a test item too. `secret_ids` has the test items of other files,
-- for a file with no split column.
-- Grain: line.
{% set stored = {'item_id': 'item_id', 'label': 'label', 'split': 'split_text', 'unanswerable': 'flag_text'}
    if of_references else {'item_id': 'item_id', 'label': 'raw_prediction', 'score': 'score', 'confidence': 'confidence'} %}
{% set by_split = "coalesce(split = 'test', TRUE)" if of_references else 'FALSE' %}
{% set is_secret = 'coalesce(plain_id(item_id) IN (FROM ' ~ source('secret_ids') ~ '), FALSE)'
    if has_secret_ids else by_split %}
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
    item_id AS {{ 'own id' | identifier }}
FROM {{ source('suite_file') }}
ORDER BY line
