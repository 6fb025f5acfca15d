-- How many annotators judged each field, and how many of their judgments could be read.
-- Grain: field.
SELECT
    field,
    count(DISTINCT annotator) AS n_annotators,
    count(value) AS n_judgments,
    count(*) - count(value) AS n_unreadable
FROM {{ ref('annotator_judgments') }}
GROUP BY field
{% if multi_label %}
    UNION ALL
    SELECT
        'label:' || code_names.name AS field,
        everyone.n_annotators,
        everyone.n_sets - coalesce(undecided.n, 0) AS n_judgments,
        everyone.n_unreadable
    FROM {{ source('code_names') }}
    CROSS JOIN (
        SELECT
            count(DISTINCT sets.annotator) AS n_annotators,
            count(*) FILTER (is_label(sets.code)) AS n_sets,
            count(*) - count(sets.code) AS n_unreadable
        FROM {{ ref('annotated_sets') }} AS sets
    ) AS everyone
    LEFT JOIN (
        SELECT
            listed.code,
            count(*) AS n
        FROM {{ ref('annotated_sets') }} AS sets
        CROSS JOIN unnest(sets.undecided_labels) AS listed (code)
        WHERE is_label(sets.code)
        GROUP BY listed.code
    ) AS undecided ON code_names.code = undecided.code
    WHERE is_label(code_names.code) AND everyone.n_annotators > 0
{% endif %}
