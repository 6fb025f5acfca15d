-- The commonest texts that are no label, for Python to look for near misses and lists in.
-- Grain: owner, label_key.
SELECT
    owner,
    label_key,
    count(*) AS n_rows
FROM {{ relation }}
ANTI JOIN {{ words }} USING (label_key)
WHERE label_key IS NOT NULL
GROUP BY owner, label_key
QUALIFY row_number() OVER (PARTITION BY owner ORDER BY n_rows DESC, label_key ASC) <= {{ most }}
ORDER BY n_rows DESC, label_key ASC
