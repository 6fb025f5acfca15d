-- The set of labels that each annotator gave each open item. `code` is NULL for text that is no such set,
-- and where one annotator gave several.
-- Grain: item_id, annotator.
{{ config(materialized='table') }}
{% from 'templates/sets.sql' import sets_of %}
WITH cells AS (
    SELECT
        stored.item_id,
        open_items.unit,
        stored.ref_annotator AS annotator,
        stored.is_flagged,
        {{ 'stored.ref_undecided' if has_undecided else 'NULL' }}::VARCHAR AS undecided,
        coalesce(stored.label_key, {{ empty_cell | literal }}) AS label_key
    FROM {{ source('panel_annotations') }} AS stored
    INNER JOIN {{ ref('open_items') }} AS open_items ON stored.item_id = open_items.item_id
),

sets AS (
    {{ sets_of('cells', source('reference_words')) }}
),

coded AS (
    SELECT
        cells.item_id,
        cells.unit,
        cells.annotator,
        if(cells.is_flagged, unanswerable_code(), sets.code) AS code,
        sets.name,
        sets.labels,
        sets.undecided_labels
    FROM cells
    LEFT JOIN sets ON cells.label_key = sets.label_key AND cells.undecided IS NOT DISTINCT FROM sets.undecided
    -- An empty cell is no judgment, and nor is a word that the rubric ignores.
    WHERE cells.is_flagged OR sets.code IS NOT NULL OR len(sets.unknown) > 0
)

SELECT
    item_id,
    unit,
    annotator,
    if(count(DISTINCT code) = 1, min(code), NULL) AS code,
    any_value(name) AS name,
    any_value(labels) AS labels,
    any_value(undecided_labels) AS undecided_labels
FROM coded
GROUP BY item_id, unit, annotator
