-- The models that a file holds, or the one name that all its rows belong to.
-- Grain: owner.
SELECT
    {% if column %}{{ column | identifier }}{% else %}{{ name | literal }}{% endif %} AS owner,
    count(*) AS n_rows,
    min(line) AS first_line
FROM named
GROUP BY owner
ORDER BY first_line
