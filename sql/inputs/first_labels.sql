-- Rows that only bring a label for a row of another batch, with the batch of that row: the item's home.
-- A home lies in a file that has items of its own, if one does, and is the row that was blank. Rows that
-- disagree in their labels, or in the `column_names` that move a figure, are left for the checks to refuse.
-- Grain: object, line.
{{ config(materialized='table') }}
WITH marked AS (
    SELECT
        stored.*,
        parts.* EXCLUDE (object),
        NOT coalesce(stored.is_flagged, TRUE) AND (stored.label_key IS NULL OR stored.label_key IN (
            SELECT words.label_key FROM {{ source('reference_words') }} AS words
            WHERE words.code IS NULL
        )) AS is_blank
    FROM {{ source('unfilled_references') }} AS stored
    INNER JOIN {{ source('unfilled_parts') }} AS parts ON stored.object = parts.object
),

repeated AS (
    SELECT
        *,
        (is_sheet, count(*) OVER (PARTITION BY position) = n_rows, NOT is_blank, position) AS precedence
    FROM marked
    WHERE item_id IN (
        SELECT item_id FROM marked
        WHERE
            item_id IN (
                SELECT item_id FROM marked
                WHERE is_blank OR is_sheet
            )
        GROUP BY item_id
        HAVING count(DISTINCT position) > 1
    )
),

agreed AS (
    SELECT
        item_id,
        arg_min(object, precedence) AS home_object
    FROM repeated
    GROUP BY item_id
    HAVING
        count(DISTINCT row(label_key, is_flagged)) FILTER (NOT is_blank) <= 1
        AND count(DISTINCT split) FILTER (split_text IS NOT NULL AND NOT is_sheet) <= 1
        AND NOT bool_and(is_sheet)
        {% for column in column_names %}
            AND count(DISTINCT {{ column | identifier }}) FILTER (NOT is_sheet) <= 1
        {% endfor %}
)

SELECT
    repeated.* EXCLUDE (precedence),
    agreed.home_object
FROM repeated
INNER JOIN agreed ON repeated.item_id = agreed.item_id
WHERE repeated.object != agreed.home_object
-- A batch that brings no label only repeats rows.
QUALIFY is_sheet OR bool_or(NOT is_blank) OVER (PARTITION BY position)
