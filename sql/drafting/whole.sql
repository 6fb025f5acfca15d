-- The rows of all the files of one input.
-- Grain: a row of a file.
CREATE TEMP VIEW {{ relation }} AS
{% for name in names %}
    SELECT * FROM {{ name }}
    {{ "UNION ALL BY NAME" if not loop.last }}
{% endfor %}
