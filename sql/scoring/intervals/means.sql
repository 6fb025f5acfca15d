-- Every weighted mean, with its cluster-robust error and its effective sample size.
-- `class` is -1 for one that covers all classes.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
{% from 'templates/weighted_means.sql' import effective_sizes %}
WITH spreads AS (
    SELECT * REPLACE (side * cell AS cell) FROM {{ ref('mean_spreads') }}
    WHERE side != 0
    UNION ALL BY NAME
    SELECT * FROM {{ ref('class_spreads') }}
)

SELECT * FROM ({{ effective_sizes('spreads') }})
