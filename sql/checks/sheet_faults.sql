-- Rows of a labeller's sheet that cannot be taken in.
-- Grain: object, line.
WITH judged AS (
    SELECT
        sheet.line,
        format('{} ({} {})', quoted(sheet.item_id), parts.place, sheet.line) AS subject,
        CASE
            WHEN sheet.label_key IS NOT NULL AND words.label_key IS NULL
                THEN quoted(sheet.label) || ' is no label of the rubric'
            WHEN moved.line IS NOT NULL THEN NULL
            WHEN sheet.item_id IN (
                SELECT held.item_id FROM {{ source('unfilled_references') }} AS held
                SEMI JOIN {{ source('unfilled_parts') }} AS files ON held.object = files.object AND NOT files.is_sheet
            ) THEN 'another row gives it another label'
            ELSE 'the references have no such item'
        END AS fault
    FROM {{ source('unfilled_references') }} AS sheet
    INNER JOIN {{ source('unfilled_parts') }} AS parts ON sheet.object = parts.object
    LEFT JOIN {{ source('reference_words') }} AS words ON sheet.label_key = words.label_key
    LEFT JOIN {{ ref('first_labels') }} AS moved ON sheet.object = moved.object AND sheet.line = moved.line
    WHERE parts.is_sheet
)

SELECT
    '' AS owner,
    'sheets_match_the_references' AS check_name,
    1 AS n,
    line,
    subject || ': ' || fault AS example
FROM judged
WHERE fault IS NOT NULL
