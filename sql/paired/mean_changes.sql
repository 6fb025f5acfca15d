-- Every mean change from the baseline to the candidate, with its error and effective sample size.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
{% from 'templates/weighted_means.sql' import effective_sizes %}
WITH spreads AS (
    SELECT * FROM {{ ref('mean_spreads') }}
    WHERE side = 0
    UNION ALL BY NAME
    SELECT * FROM {{ ref('class_change_spreads') }}
)

SELECT * FROM ({{ effective_sizes('spreads') }})
