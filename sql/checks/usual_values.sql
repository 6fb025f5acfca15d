-- The distinct values of some cells, with their counts. Of numbers, only 0 and the extremes above it.
-- The odd cells are counted in one row, and `odd_values.sql` lists them.
-- Grain: is_odd, and the value or whether it is 0.
SELECT
    is_odd,
    count(*) AS n,
    {% if is_number %}list_distinct([min(value), max(value)]){% else %}[any_value(value)]{% endif %} AS extremes
FROM ({{ cells }})
GROUP BY is_odd, if(is_odd, NULL, value{% if is_number %} = 0{% endif %})
