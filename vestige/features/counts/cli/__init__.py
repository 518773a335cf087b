"""The `count`, `context` and `annotate` commands, and how they print."""
