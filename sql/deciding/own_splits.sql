-- Keeps each duel to its one split.
DELETE FROM paired
WHERE split != list_extract([{{ splits | map('literal') | join(', ') }}], pair + 1)
