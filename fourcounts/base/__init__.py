"""What every layer may use: errors, text, files, the database, settings and the metrics' names."""
