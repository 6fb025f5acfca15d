-- Rows of figures beside one phrase such as `North Total`, which the other rows show to be no items.
-- Two of three signs must agree, since an item may have such an id or label too:
--   odd      a figure in a column of text, or of recurring values among which it is not
--   gap      an empty cell in a column that every item fills
--   placed   the phrase names a group of items, or opens its row in a column of ids
-- One sign is enough beside a row that has two, and the same word in the same column.
-- A group's name may stand in a cell of its own, if a figure is odd.
-- `is_suspect` marks the rows that `suspect_rows.sql` found.
-- Grain: line.
WITH cells AS (
    SELECT
        line,
        is_suspect,
        unnest(range({{ names | length }})) AS place,
        unnest([{% for name in names %}{{ name | identifier }}, {% endfor %}]) AS cell
    FROM {{ source('raw') }}
),

item_values AS (
    SELECT
        place,
        cell,
        count(*) AS n
    FROM cells
    WHERE NOT is_suspect
    GROUP BY place, cell
),

item_columns AS (
    SELECT
        place,
        bool_and(cell IS NOT NULL) AS is_full,
        NOT bool_or(regexp_full_match(cell, {{ figure | literal }})) AS is_text,
        max(n) = 1 AS is_unique,
        2 * count(cell) <= sum(n) FILTER (cell IS NOT NULL) AS recurs
    FROM item_values
    GROUP BY place
),

item_groups AS (
    SELECT DISTINCT item_values.cell AS name
    FROM item_values
    INNER JOIN item_columns ON item_values.place = item_columns.place
    WHERE NOT item_columns.is_unique
),

suspect_cells AS (
    SELECT
        cells.*,
        item_columns.* EXCLUDE (place),
        regexp_full_match(cells.cell, {{ figure | literal }}) AS is_figure,
        item_values.n IS NULL AS is_new,
        NOT is_figure AND NOT is_new AND NOT item_columns.is_unique AS is_group,
        NOT is_figure AND NOT is_group AS is_phrase
    FROM cells
    INNER JOIN item_columns ON cells.place = item_columns.place
    LEFT JOIN item_values ON cells.place = item_values.place AND cells.cell = item_values.cell
    WHERE cells.is_suspect
),

phrases AS (
    SELECT
        line,
        any_value(cell) FILTER (is_phrase) AS phrase,
        any_value(place) FILTER (is_phrase) AS phrase_place,
        regexp_extract(phrase, {{ phrase | literal }}, ['before', 'word', 'after']) AS part,
        count_if(is_figure AND (is_text OR (recurs AND is_new))) > 0 AS is_odd,
        count_if(cell IS NULL AND is_full) > 0 AS has_gap,
        arg_min(is_unique AND is_phrase, place) FILTER (is_figure OR is_phrase) AS is_among_ids
    FROM suspect_cells
    GROUP BY line
    HAVING count_if(is_figure) > 0 AND count_if(is_phrase) = 1 AND count_if(is_group) <= is_odd::INT
),

signs AS (
    SELECT
        phrases.*,
        lower(part['word']) AS word,
        item_groups.name IS NOT NULL AS names_group,
        is_odd::INT + has_gap::INT + (names_group OR is_among_ids)::INT >= 2 AS is_plain
    FROM phrases
    LEFT JOIN item_groups ON trim(part['before'] || part['after'], ' :-') = item_groups.name
    WHERE word != ''
)

SELECT
    line,
    phrase
FROM signs
QUALIFY
    is_plain
    OR bool_or(is_plain) OVER (PARTITION BY phrase_place, word) AND (has_gap OR names_group)
    OR bool_or(is_plain) OVER (PARTITION BY phrase_place, phrase) AND is_among_ids
ORDER BY line
