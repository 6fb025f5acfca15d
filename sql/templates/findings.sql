-- How often each check failed for each input, with the first few examples.
-- `findings` is a file of sql/checks/ that gives (owner, check_name, n, line, example).
-- Grain: owner, check_name.
SELECT
    owner,
    check_name,
    sum(n) AS n_failing,
    min_by(example, (line, example), {{ most }}) AS examples
FROM ({{ findings }}) AS findings (owner, check_name, n, line, example)
GROUP BY owner, check_name
