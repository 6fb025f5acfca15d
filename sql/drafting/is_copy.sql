-- Whether a column of another file only repeats the references' labels.
-- Grain: one row.
SELECT coalesce(bool_and(lower(truth.{{ names[0] | identifier }}) = lower(other.{{ column | identifier }})), FALSE)
FROM {{ references }} AS truth
INNER JOIN {{ relation }} AS other ON truth.{{ keys[0] | identifier }} = other.{{ keys[1] | identifier }}
