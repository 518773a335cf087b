"""Counts: a complete, reproducible census of the entries, for what the user can't yet name."""
