"""The `vestige activity` commands, and how they print."""
