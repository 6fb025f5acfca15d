-- The labels that some labelled items say neither yes nor no to, the commonest first.
-- Grain: label.
WITH undecided AS (
    SELECT
        unnest(undecided_labels) AS code,
        n_rows
    FROM {{ ref('reference_kinds') }}
)

SELECT
    '' AS owner,
    'labels_are_decided' AS check_name,
    sum(undecided.n_rows) AS n,
    -n AS line,
    format('{} ({:,})', code_names.name, n) AS example
FROM undecided
INNER JOIN {{ source('code_names') }} ON undecided.code = code_names.code
GROUP BY code_names.name
