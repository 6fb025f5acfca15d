-- The sets of labels that the models' cells spell, for a rubric with `multi_label`.
-- Grain: label_key.
{{ config(materialized='table') }}
{% from 'templates/sets.sql' import sets_of %}
WITH cells AS (
    SELECT
        label_key,
        NULL::VARCHAR AS undecided
    FROM {{ ref('prediction_rows') }}
)

SELECT * FROM ({{ sets_of('cells', source('answer_words')) }})
