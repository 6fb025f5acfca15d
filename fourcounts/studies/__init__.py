"""Item analysis: optional studies of a reference version, each quiet where it has no data."""
