-- The cells of an Arrow table as text. NaN is an empty cell, and a nested value becomes JSON.
-- Grain: line.
SELECT
    line::BIGINT AS line
    {%- for i in range(width) %},
    {% if i in floats -%}
    CASE WHEN NOT isnan(c{{ i }}) THEN c{{ i }}::VARCHAR END
    {%- elif i in nested -%}
    to_json(c{{ i }})::VARCHAR
    {%- else -%}
    c{{ i }}::VARCHAR
    {%- endif %} AS c{{ i }}
    {%- endfor %}
FROM arrow_rows
