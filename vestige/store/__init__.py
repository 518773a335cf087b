"""The SQLite store, which is both the source of truth and the queue of record."""
