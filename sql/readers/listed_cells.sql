-- The cells of an Arrow table that holds each row as a list of texts.
-- Grain: line.
SELECT
    {% for i in range(width) %}
        texts[{{ i + 1 }}] AS c{{ i }},
    {% endfor %}
    line
FROM arrow_rows
