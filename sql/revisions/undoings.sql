-- The label that each edited item had before the first of some edits, if today's rubric can still read it.
-- Grain: item_id.
{{ config(materialized='table') }}
{% from 'templates/sets.sql' import sets_of %}
WITH firsts AS (
    SELECT
        stored.item_id,
        stored.old_key AS label_key,
        stored.old_flag AS is_flagged,
        stored.old_undecided AS undecided
    FROM {{ source('stored_edits') }} AS stored
    INNER JOIN {{ source('edit_numbers') }} AS numbers ON stored.object = numbers.object
    QUALIFY row_number() OVER (PARTITION BY stored.item_id ORDER BY numbers.edit) = 1
),

known AS (
    {% if multi_label %}
        {{ sets_of('firsts', source('reference_words')) }}
    {% else %}
        SELECT * FROM {{ source('reference_words') }}
    {% endif %}
)

SELECT * FROM firsts
WHERE is_flagged OR label_key IN (
    SELECT known.label_key FROM known
    WHERE known.code IS NOT NULL
)
