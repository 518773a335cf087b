"""The counts' SQL: `queries` loads the entries to count, and `annotations` saves reviews."""
