-- What each case brings to the figure that a draw aims at.
-- Grain: answers, reference.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import terms_of %}
WITH cases AS (
    SELECT
        answers,
        reference
    FROM {{ ref('judged_cases') }}
)

SELECT * FROM ({{ terms_of(
    'cases', source('target'), ref('case_terms'), ref('pattern_terms'), ref('said_classes'),
    ref('judged_cases'), source('members')
) }}) AS terms
SEMI JOIN {{ source('target') }} USING (formula, class)
