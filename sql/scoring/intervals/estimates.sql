-- Every figure of labels that is defined, with its 95% interval.
-- Grain: cell, formula, class.
{{ config(materialized='table') }}
SELECT * FROM {{ ref('share_estimates') }}
UNION ALL BY NAME
SELECT * FROM {{ ref('average_estimates') }}
UNION ALL BY NAME
{% if multi_label %}
    SELECT * FROM {{ ref('set_baselines') }}
{% else %}
    SELECT * FROM {{ ref('agreement_estimates') }}
    UNION ALL BY NAME
    SELECT * FROM {{ ref('baselines') }}
{% endif %}
{% if is_ordered %}
    UNION ALL BY NAME
    SELECT * FROM {{ ref('signed_estimates') }}
{% endif %}
{% if has_costs %}
    UNION ALL BY NAME
    SELECT * FROM {{ ref('cost_estimates') }}
{% endif %}
