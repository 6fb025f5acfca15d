-- Keeps the views of a user's DuckDB file inside that file, and its times free of the machine's zone.
-- Grain: no rows.
SET timezone = 'UTC';
SET enable_progress_bar = false;
SET enable_external_access = false;
SET lock_configuration = true;
