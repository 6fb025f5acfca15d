-- What each case in the sample brings to each figure. A skipped one has a row for all that it could bring.
-- Grain: answers, reference, formula, class; and the terms, where it was skipped.
{{ config(materialized='table') }}
{% from 'templates/pool_terms.sql' import terms_of %}
WITH cases AS (
    SELECT DISTINCT
        answers,
        reference
    FROM {{ ref('pool_sample') }}
)

SELECT * FROM ({{ terms_of(
    'cases', source('wanted_classes'), ref('case_terms'), ref('pattern_terms'), ref('said_classes'),
    ref('judged_cases'), source('members')
) }}) AS terms
