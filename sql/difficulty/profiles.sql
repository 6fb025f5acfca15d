-- Each item's features, in the rubric's order. A value needs more than half of those who gave one.
-- Grain: line.
{{ config(materialized='table') }}
WITH votes AS (
    SELECT
        judgments.item_id,
        judgments.feature,
        feature_values.value,
        count(DISTINCT judgments.annotator) AS n
    FROM {{ ref('judgments') }}
    INNER JOIN {{ source('feature_values') }} USING (feature, spelling)
    WHERE feature_values.value IS NOT NULL
    GROUP BY judgments.item_id, judgments.feature, feature_values.value
),

settled AS (
    SELECT
        item_id,
        feature,
        if(2 * max(n) > sum(n), arg_max(value, n), {{ contradictory | literal }}) AS value
    FROM votes
    GROUP BY item_id, feature
)

SELECT
    stored.line,
    [
        {% for key in keys %}
            any_value(settled.value) FILTER (settled.feature = {{ key | literal }}),
        {% endfor %}
    ] AS profile
FROM {{ source('stored_batch') }} AS stored
LEFT JOIN settled ON stored.item_id = settled.item_id
GROUP BY stored.line
