{#- The distinct sets of `rows`, which have `label_key` and `undecided`. Each is a JSON list of keys, and a
`label_key` may also be one bare key. A word of `words` that is no label has its own code when it stands alone.
In a list it is `unknown`, and a set with an unknown member has no code. -#}
{% macro sets_of(rows, words) -%}
    WITH texts AS MATERIALIZED (
        SELECT
            *,
            row_number() OVER () AS number,
            starts_with(label_key, '[') AND json_valid(label_key) AS is_list
        FROM (SELECT DISTINCT label_key, undecided FROM {{ rows }} WHERE label_key IS NOT NULL)
    ),

    listed AS (
        SELECT
            number,
            TRUE AS is_member,
            unnest(if(is_list, from_json(label_key, '["VARCHAR"]'), [label_key])) AS word
        FROM texts
        UNION ALL
        SELECT
            number,
            FALSE AS is_member,
            unnest(from_json(undecided, '["VARCHAR"]')) AS word
        FROM texts
        WHERE json_valid(undecided)
    ),

    gathered AS (
        SELECT
            listed.number,
            list(words.code) FILTER (is_member AND is_label(words.code)) AS labels,
            list(words.code) FILTER (NOT is_member AND is_label(words.code)) AS open,
            list(listed.word) FILTER (is_member AND is_label(words.code) IS NOT TRUE) AS unknown
        FROM listed
        LEFT JOIN {{ words }} AS words ON listed.word = words.label_key
        GROUP BY listed.number
    ),

    sorted AS (
        SELECT
            texts.label_key,
            texts.undecided,
            own.code AS own_code,
            list_sort(list_distinct(coalesce(gathered.labels, []))) AS labels,
            list_sort(list_distinct(without(coalesce(gathered.open, []), coalesce(gathered.labels, []))))
                AS undecided_labels,
            if(own.label_key IS NULL, coalesce(gathered.unknown, []), []) AS unknown,
            own.label_key IS NOT NULL AS is_other_word
        FROM texts
        LEFT JOIN gathered ON texts.number = gathered.number
        LEFT JOIN (SELECT * FROM {{ words }} WHERE is_label(code) IS NOT TRUE) AS own ON texts.label_key = own.label_key
    )

    SELECT
        * EXCLUDE (own_code, is_other_word),
        CASE WHEN is_other_word THEN own_code WHEN len(unknown) = 0 THEN set_code(labels, undecided_labels) END AS code,
        if(is_label(code), set_name(labels, undecided_labels), NULL) AS name
    FROM sorted
{%- endmacro %}
