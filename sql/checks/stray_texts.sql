-- The commonest texts that are no label, for Python to look for near misses and lists in.
-- Grain: owner, label_key.
SELECT
    {% if of_references %}'' AS owner{% else %}owner{% endif %},
    label_key,
    count(*) AS n_rows
FROM {% if of_references %}{{ ref('reference_rows') }}{% else %}{{ source('checked_rows') }}{% endif %}
ANTI JOIN {{ source('reference_words' if of_references else 'answer_words') }} USING (label_key)
WHERE label_key IS NOT NULL{% if of_references %} AND NOT is_flagged{% endif %}
GROUP BY owner, label_key
QUALIFY row_number() OVER (PARTITION BY owner ORDER BY n_rows DESC, label_key ASC) <= {{ most }}
ORDER BY n_rows DESC, label_key ASC
