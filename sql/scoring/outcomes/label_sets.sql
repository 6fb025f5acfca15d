-- With `multi_label`, what `labels` and `code_names` are without it: every set that a reference or an answer is.
-- What is no label is here too, with no members. `worst_cost` is that of getting every label wrong.
-- Grain: code.
{{ config(materialized='table') }}
WITH found AS (
    SELECT
        reference AS code,
        any_value(reference_labels) AS labels,
        any_value(undecided_labels) AS undecided
    FROM {{ ref('reference_rows') }}
    WHERE is_label(reference)
    GROUP BY reference
    UNION ALL
    SELECT
        code,
        labels,
        [] AS undecided
    FROM {{ ref('answer_sets') }}
    WHERE is_label(code)
    {% if has_numbers %}
        UNION ALL
        SELECT
            code,
            labels,
            [] AS undecided
        FROM {{ ref('flagged_sets') }}
    {% endif %}
    UNION ALL
    SELECT
        unnest([set_code([], []), unanswerable_code(), abstained_code(), invalid_code(), missing_code()]) AS code,
        [] AS labels,
        [] AS undecided
),

sets AS (
    SELECT DISTINCT ON (code) * FROM found
)

SELECT
    sets.*,
    coalesce(code_names.name, set_name(sets.labels, sets.undecided)) AS name,
    buckets_code(sets.labels) AS bucket,
    classes_of(sets.labels) AS classes,
    list_has_any(sets.labels, getvariable('positive_codes')) AS is_positive,
    missed_cost(sets.labels)
    + greatest(0, list_sum(getvariable('false_alarm_costs')) - false_alarm_cost(sets.labels || sets.undecided))
        AS worst_cost
FROM sets
LEFT JOIN {{ source('code_names') }} ON sets.code = code_names.code AND NOT is_label(code_names.code)
