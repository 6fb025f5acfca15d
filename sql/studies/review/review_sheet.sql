-- A batch's rows as they were read, as text, with the suspects first and the held-back rows last.
-- An alias or a decimal comma is spelled out, since the new file is read without those settings.
-- Grain: line.
-- noqa: disable=CV03
{{ config(materialized='table') }}
SELECT
    stored.item_id,
    CASE
        {% if multi_label %}
            WHEN starts_with(stored.label_key, '[') THEN coalesce(sets.cell, stored.label)
        {% endif %}
        WHEN words.code IS NULL OR lower(stored.label) = stored.label_key THEN stored.label
        WHEN is_label(words.code) THEN code_names.name
        ELSE stored.label_key
    END AS label,
    stored.flag_text AS unanswerable,
    suspects.rank AS suspect_rank,
    suspects.likely_label AS suspect_likely_label,
    suspects.reason AS suspect_reason,
    {% if has_split %}stored.split_text AS split,{% endif %}
    {% for key, kind in columns %}
        {% set cell = 'ref_' ~ key %}
        if(
            {{ (kind == 'number') | literal }} AND stored.decimal_mark IS NOT NULL
            AND isfinite(number(stored.{{ cell | identifier }}, stored.decimal_mark)),
            number(stored.{{ cell | identifier }}, stored.decimal_mark)::VARCHAR,
            stored.{{ cell | identifier }}::VARCHAR
        ) AS {{ key | identifier }},
    {% endfor %}
FROM {{ source('reviewed_references') }} AS stored
LEFT JOIN {{ source('reference_words') }} AS words ON stored.label_key = words.label_key
LEFT JOIN {{ source('code_names') }} AS code_names ON words.code = code_names.code
{% if multi_label %}
    LEFT JOIN {{ source('reviewed_sets') }} AS sets ON stored.label_key = sets.label_key
{% endif %}
LEFT JOIN {{ source('reviewed_suspects') }} AS suspects ON stored.item_id = suspects.item_id
ORDER BY
    suspects.rank NULLS LAST,
    {% if has_test_ids %}
        plain_id(stored.item_id) IN (SELECT * FROM {{ source('reviewed_test_ids') }})
    {% else %}
        stored.split = 'test'
    {% endif %}
    AND NOT {{ scores_test | literal }},
    stored.line
