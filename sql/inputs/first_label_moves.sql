-- Which batches bring first labels to which.
-- Grain: object, home_object.
SELECT
    object,
    home_object,
    count(*) AS n_rows
FROM {{ ref('first_labels') }}
GROUP BY object, home_object
ORDER BY object, home_object
