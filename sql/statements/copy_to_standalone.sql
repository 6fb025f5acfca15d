-- One table or view of the warehouse, as a table of the attached database `standalone`.
CREATE TABLE standalone.main.{{ target.name | identifier }} AS
SELECT * FROM {{ target.name | identifier }}
