-- Words that the other files share. Temporary, so that none ends up in the warehouse.

-- A label's code is its place in the rubric, from 0. What is no label has a negative code.
CREATE TEMP MACRO unanswerable_code() AS -1;
CREATE TEMP MACRO abstained_code() AS -2;
CREATE TEMP MACRO invalid_code() AS -3;
CREATE TEMP MACRO missing_code() AS -4;
CREATE TEMP MACRO is_label(code) AS code >= 0;

-- A cell as a number: NULL if it is empty, NaN if it is other text or could be read in two ways.
-- `mark` is the file's decimal mark: '.' or ',' as declared, 'likely ,' by its dialect, or NULL.
CREATE TEMP MACRO is_grouped(digits, mark) AS
regexp_full_match(digits, '[-+]?[1-9][0-9]{0,2}([' || mark || '][0-9]{3})+');
CREATE TEMP MACRO with_point(digits, mark) AS CASE
    WHEN regexp_full_match(digits, '[-+]?[0-9]{1,3}(,[0-9]{3})+[.][0-9]+') THEN replace(digits, ',', '')
    WHEN regexp_full_match(digits, '[-+]?[0-9]{1,3}([.][0-9]{3})+,[0-9]+') THEN translate(digits, ',.', '.')
    WHEN is_grouped(digits, '.') AND mark = ',' THEN replace(digits, '.', '')
    WHEN is_grouped(digits, '.') AND mark = 'likely ,' THEN NULL
    WHEN is_grouped(digits, ',') AND (mark = '.' OR digits LIKE '%,%,%') THEN replace(digits, ',', '')
    WHEN is_grouped(digits, ',') AND mark IS NULL THEN NULL
    ELSE replace(digits, ',', '.')
END;
-- `with_point` is slow, so cells that can be read in only one way are cast first. The lambda gives a
-- name to the digits, whose expression would otherwise be planned once for each use.
CREATE TEMP MACRO number(cell, mark) AS if(cell IS NULL, NULL, coalesce(
    if(mark IS NULL OR mark = '.', try_cast(cell::VARCHAR AS DOUBLE), NULL),
    if(is_grouped(replace(cell::VARCHAR, ' ', ''), '.,'), NULL, try_cast(replace(cell::VARCHAR, ',', '.') AS DOUBLE)),
    try_cast(list_transform(
        [translate(rtrim(cell::VARCHAR, '%'), chr(8722) || ' ' || chr(160) || chr(8239), '-')],
        lambda digits: with_point(digits, mark)
    )[1] || if(ends_with(cell::VARCHAR, '%'), 'e-2', '') AS DOUBLE),
    'NaN'::DOUBLE
));

-- An id without the .0 that a spreadsheet adds; and one without its case and leading zeros too.
CREATE TEMP MACRO plain_id(id) AS regexp_replace(id, '^(-?[0-9]+)[.]0$', '\1');
CREATE TEMP MACRO loose_id(id) AS regexp_replace(lower(plain_id(id)), '(^|[^0-9.])0+([0-9])', '\1\2', 'g');

-- A trial's share of its item, rounded so that sums of shares are exact and can be tested for 0.
CREATE TEMP MACRO steps_in_an_item() AS 2 ** 26;
CREATE TEMP MACRO countable(share) AS round(share * steps_in_an_item()) / steps_in_an_item();
CREATE TEMP MACRO whole(n_items) AS if(n_items > 0, greatest(1, round(n_items)), n_items)::BIGINT;

-- Fit to be a weight or a multiplier: its square neither overflows nor vanishes.
CREATE TEMP MACRO is_amount(x) AS coalesce(x = 0 OR x BETWEEN 1e-15 AND 1e15, FALSE);

-- DuckDB's least and greatest skip NULL, and 0 / 0 is NaN. These keep undefined as NULL.
CREATE TEMP MACRO clamp(x, low, high) AS CASE WHEN x < low THEN low WHEN x > high THEN high ELSE x END;
CREATE TEMP MACRO ratio(top, bottom) AS top / nullif(bottom, 0);

-- A cell as an example in a message.
CREATE TEMP MACRO quoted(cell) AS
coalesce('`' || if(length(cell) > 60, left(cell, 57) || '...', cell) || '`', 'empty');
