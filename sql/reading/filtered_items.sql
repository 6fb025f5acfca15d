-- The selected model's failures that pass some filters, with `n_all` their number. Unless `only_failures`,
-- other items may pass too, and have no rank. Of sets, the filters name what was missed and what was added,
-- as the report's matrix does.
-- Grain: item_id, trial.
{% macro listed(values) %}[{{ values | map('literal') | join(', ') }}]{% endmacro %}
{% set selected -%}
    model_version = {{ model | literal }} AND reference_version = {{ reference | literal }} AND split = {{ split | literal }}
{%- endset %}
WITH ranked AS (
    SELECT * FROM {{ source('failures') }}
    WHERE {{ selected }}
),

items AS (
    SELECT * FROM ranked
    {% if not only_failures %}
        UNION ALL BY NAME
        SELECT * FROM {{ source('outcomes') }}
        ANTI JOIN ranked USING (item_id, trial)
        WHERE {{ selected }}
    {% endif %}
)

SELECT
    *,
    count(*) OVER () AS n_all
FROM items
WHERE
    TRUE
    {% if kinds %}AND outcome IN {{ listed(kinds) }}{% endif %}
    {% if truths and multi_label %}
        AND (
            list_has_any(if(missed = [] AND added != [], ['(none)'], missed), {{ listed(truths) }})
            OR (reference = '(unanswerable)' AND reference IN {{ listed(truths) }})
        )
    {% elif truths %}
        AND reference IN {{ listed(truths) }}
    {% endif %}
    {% if answers and multi_label %}
        AND list_has_any(CASE
            WHEN predicted IN ('(abstained)', '(invalid)', '(missing)') THEN [predicted]
            WHEN added = [] AND missed != [] THEN ['(none)']
            ELSE added
        END, {{ listed(answers) }})
    {% elif answers %}
        AND predicted IN {{ listed(answers) }}
    {% endif %}
    {% for column, values in groups %}
        AND coalesce({{ column | identifier }}, '(blank)') IN {{ listed(values) }}
    {% endfor %}
ORDER BY rank NULLS LAST, item_id, trial
{% if limit %}LIMIT {{ limit }}{% endif %}
