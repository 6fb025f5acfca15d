-- The cells of an Arrow table as text. NaN is an empty cell, and a nested value becomes JSON.
-- Grain: line.
SELECT
    {% for i in range(width) %}
        {% if i in floats %}
            CASE WHEN NOT isnan(c{{ i }}) THEN c{{ i }}::VARCHAR END AS c{{ i }},
        {% elif i in nested %}
            to_json(c{{ i }})::VARCHAR AS c{{ i }},
        {% else %}
            c{{ i }}::VARCHAR AS c{{ i }},
        {% endif %}
    {% endfor %}
    line::BIGINT AS line
FROM arrow_rows
