-- The sets of labels that a reference version's cells spell, for a rubric with `multi_label`.
-- Grain: label_key, undecided.
{{ config(materialized='table') }}
{% from 'templates/sets.sql' import sets_of %}
WITH cells AS (
    SELECT
        {% if blank_is_none %}coalesce(label_key, '[]') AS {% endif %}label_key,
        {{ undecided | identifier }}::VARCHAR AS undecided
    FROM {{ source('stored_references' ~ copy) }}
)

SELECT * FROM ({{ sets_of('cells', source('reference_words')) }})
