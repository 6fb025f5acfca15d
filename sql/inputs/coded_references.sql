-- A reference version's rows, with the label coded and the rubric's columns picked out as text.
-- `reference` is NULL for a row that is unlabelled, or whose label the rubric lacks.
-- A label that the rubric ignores is read as an empty cell. With `multi_label`, the code is that of a set.
-- A row that is there only for an INV or DIR test is neither labelled nor unlabelled: `reference` and
-- `is_labelled` are both NULL, which keeps it out of every ordinary count and weight.
-- `copy` ends the names of a second version's relations, where two are compared.
-- Grain: batch, line; or item_id, with `dedupe`.
WITH words AS (
    -- Grouping shows DuckDB that the key is unique, so a query that needs no label skips the join.
    SELECT
        label_key,
        min(code) AS code
    FROM {{ source('reference_words') }}
    GROUP BY label_key
),

coded AS (
    SELECT
        stored.*,
        {% if multi_label %}
            sets.labels AS set_labels,
            sets.undecided_labels,
            sets.name AS set_name,
        {% endif %}
        stored.label_key IS NULL OR (words.label_key IS NOT NULL AND words.code IS NULL) AS is_blank,
        parts.name AS batch,
        parts.position,
        parts.place,
        {% if tests %}
            coalesce(upper(stored.ref_test_type) IN ('INV', 'DIR') AND (
                stored.item_id IS DISTINCT FROM {{ tests.case_id | identifier }}::VARCHAR
                OR (is_blank AND NOT stored.is_flagged)
            ), FALSE) AS is_probe,
        {% else %}
            FALSE AS is_probe,
        {% endif %}
        CASE
            WHEN is_probe THEN NULL
            WHEN stored.is_flagged THEN unanswerable_code()
            ELSE {{ 'sets' if multi_label else 'words' }}.code
        END::{{ code_type }} AS reference
    {% if blank_is_none %}
        FROM (
            SELECT * REPLACE (coalesce(label_key, '[]') AS label_key) FROM {{ source('stored_references' ~ copy) }}
        ) AS stored
    {% else %}
        FROM {{ source('stored_references' ~ copy) }} AS stored
    {% endif %}
    INNER JOIN {{ source('reference_rows_parts' ~ copy) }} AS parts
        ON {% if is_one_part %}TRUE{% else %}stored.object = parts.object{% endif %}
    LEFT JOIN words ON stored.label_key = words.label_key
    {% if multi_label %}
        LEFT JOIN {{ ref('reference_sets' ~ copy) }} AS sets
            ON
                stored.label_key = sets.label_key
                {% if undecided %}AND stored.ref_undecided IS NOT DISTINCT FROM sets.undecided{% endif %}
    {% endif %}
    {% if dedupe %}
        QUALIFY row_number() OVER (PARTITION BY stored.item_id ORDER BY parts.position, stored.line) = 1
    {% endif %}
)

SELECT
    object,
    batch,
    position,
    place,
    line,
    item_id,
    label,
    if(is_blank, NULL, label_key) AS label_key,
    decimal_mark,
    flag_text,
    is_flagged,
    split_text,
    split,
    reference,
    {% if multi_label %}
        {{ undecided | identifier }}::VARCHAR AS undecided,
        if(is_label(reference), set_labels, []) AS reference_labels,
        if(is_label(reference), undecided_labels, []) AS undecided_labels,
        reference_name,
    {% endif %}
    {% for column, by in weighting_columns %}
        {{ column | identifier }}::VARCHAR AS weight_text_{{ loop.index0 }},
        coalesce({{ by | identifier }}::VARCHAR, '(blank)') AS group_text_{{ loop.index0 }},
    {% endfor %}
    {% for column in slice_columns %}
        coalesce({{ column | identifier }}::VARCHAR, '(blank)') AS slice_{{ loop.index0 }},
    {% endfor %}
    {% if tests %}
        upper(ref_test_type) AS test_type,
        {{ tests.capability | identifier }}::VARCHAR AS capability,
        {{ tests.case_id | identifier }}::VARCHAR AS case_id,
        {{ tests.expected_direction | identifier }}::VARCHAR AS expected_direction,
        {{ tests.watched_label | identifier }}::VARCHAR AS watched_label,
        {{ tests.tolerance | identifier }}::VARCHAR AS tolerance_text,
    {% endif %}
    {{ unit | identifier }}::VARCHAR AS unit,
    {{ multiplier | identifier }}::VARCHAR AS multiplier_text,
    if(is_probe, NULL, NOT is_blank OR is_flagged) AS is_labelled,
    split IN ({{ scored_splits | map('literal') | join(', ') }}) AS is_scored
{% if multi_label %}
    FROM (
        SELECT
            *,
            reference = unanswerable_code() AS is_unanswerable,
            CASE WHEN is_unanswerable THEN '(unanswerable)' WHEN is_label(reference) THEN set_name END AS reference_name
        FROM coded
    ) AS named
{% elif names_references %}
    FROM (
        SELECT
            coded.*,
            code_names.name AS reference_name,
            coded.reference = unanswerable_code() AS is_unanswerable
        FROM coded
        LEFT JOIN {{ source('code_names') }} ON coded.reference = code_names.code
    ) AS named
{% else %}
    FROM coded
{% endif %}
