-- Excludes one model's items of some outcomes, as `missing: exclude` does those that are missing.
UPDATE scored SET is_excluded = TRUE, cost = NULL
WHERE pair = {{ pair }} AND outcome::VARCHAR IN ({{ outcomes | map('literal') | join(', ') }})
