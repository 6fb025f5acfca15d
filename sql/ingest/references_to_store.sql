-- A references file as it is stored. Nothing here depends on the rubric.
-- Beside the file's cells, `raw` has what its label, split and flag mean.
-- Grain: line.
SELECT
    line,
    {{ roles.item_id | identifier }}::VARCHAR AS item_id,
    {{ roles.label | identifier }}::VARCHAR AS label,
    {% for key, column in others.items() %}
        {{ column | identifier }} AS {{ ('ref_' ~ key) | identifier }},
    {% endfor %}
    {{ 'meant_label' if roles.label else 'NULL' }}::VARCHAR AS label_key,
    {{ decimal | literal }}::VARCHAR AS decimal_mark,
    {{ roles.split | identifier }}::VARCHAR AS split_text,
    {{ roles.unanswerable | identifier }}::VARCHAR AS flag_text,
    {{ 'meant_split' if roles.split else "'dev'" }} AS split,
    {% if roles.unanswerable %}
        if(col_unanswerable IS NULL, FALSE, meant_unanswerable::BOOLEAN) AS is_flagged
    {% else %}
        FALSE AS is_flagged
    {% endif %}
FROM {{ source('raw') }}
