-- Other columns of a model's files that could be its sets of labels: most of their cells name a label, and some
-- differ from `label`. Probabilities are such a column if they speak against `label`.
-- Grain: owner, name.
WITH own AS NOT MATERIALIZED (
    SELECT
        parts.owner,
        stored.*
    FROM {{ source('wider_predictions') }} AS stored
    INNER JOIN {{ source('prediction_rows_parts' ~ '_of_checked_rows') }} AS parts ON stored.object = parts.object
    WHERE stored.line <= 10000
),

labels AS (
    SELECT list({ 'key': label_key, 'column_key': column_key }) AS known FROM {{ source('answer_words') }}
    WHERE is_label(code) AND column_key IS NOT NULL
),

cells AS (
    SELECT
        owner,
        raw_prediction,
        unnest([{% for key in keys %}{{ key | literal }}, {% endfor %}]::VARCHAR[]) AS name,
        unnest([
            {% for key in keys %}
                {{ ('pred_' ~ key) | identifier }},
            {% endfor %}
        ]::VARCHAR[]) AS cell
    FROM own
),

listed AS (
    SELECT
        cells.*,
        list_filter(
            list_transform(
                regexp_split_to_array(lower(cells.cell[:1000]), '[,;|\n]'), lambda entry: trim(entry, ' []{}"''')
            ),
            lambda entry: entry NOT IN ('', 'none')
        ) AS entries,
        list_has_any(entries, list_transform(labels.known, lambda label: label.key)) AS names_label
    FROM cells
    CROSS JOIN labels
)

SELECT
    owner,
    name
FROM listed
WHERE len(entries) > 0
GROUP BY owner, name
HAVING 2 * count_if(names_label) > count(*) AND bool_or(cell IS DISTINCT FROM raw_prediction)
UNION ALL
SELECT DISTINCT
    own.owner,
    'p_<label>' AS name
FROM own
CROSS JOIN labels
WHERE list_bool_or(list_transform(
    labels.known,
    lambda label: (own.probabilities[label.column_key] >= 0.5)
    != (own.label_key = label.key OR contains(own.label_key, to_json(label.key)::VARCHAR))
))
