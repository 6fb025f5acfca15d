-- One table or view of the warehouse, as a table of the attached database `standalone`.
CREATE TABLE standalone.main.{{ target.name | identifier }} AS
SELECT * FROM warehouse.main.{{ target.name | identifier }};

COMMENT ON TABLE standalone.main.{{ target.name | identifier }} IS {{ target.about | literal }};
{% for column in target_columns %}
    COMMENT ON COLUMN standalone.main.{{ target.name | identifier }}.{{ column.name | identifier }}
    IS {{ column.about | literal }};
{% endfor %}
