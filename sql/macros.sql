-- Words that the other files share. Temporary, so that none ends up in the warehouse.

-- A label's code is its place in the rubric, from 0. What is no label has a negative code.
CREATE TEMP MACRO unanswerable_code() AS -1;
CREATE TEMP MACRO abstained_code() AS -2;
CREATE TEMP MACRO invalid_code() AS -3;
CREATE TEMP MACRO missing_code() AS -4;
CREATE TEMP MACRO is_label(code) AS code >= 0;

-- A cell as a number: NULL if it is empty, NaN if it is other text.
CREATE TEMP MACRO number(cell) AS
if(cell IS NULL, NULL, coalesce(try_cast(cell::VARCHAR AS DOUBLE), 'NaN'::DOUBLE));

-- Fit to be a weight or a multiplier: its square neither overflows nor vanishes.
CREATE TEMP MACRO is_amount(x) AS coalesce(x = 0 OR x BETWEEN 1e-15 AND 1e15, FALSE);

-- DuckDB's least and greatest skip NULL, and 0 / 0 is NaN. These keep undefined as NULL.
CREATE TEMP MACRO clamp(x, low, high) AS CASE WHEN x < low THEN low WHEN x > high THEN high ELSE x END;
CREATE TEMP MACRO ratio(top, bottom) AS top / nullif(bottom, 0);

-- A cell as an example in a message.
CREATE TEMP MACRO quoted(cell) AS
coalesce('`' || if(length(cell) > 60, left(cell, 57) || '...', cell) || '`', 'empty');
