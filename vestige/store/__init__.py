"""The SQLite store, which is both the source of truth and the queue of waiting work.

`database.Store` owns the connection. Most functions here are steps: they take the connection first,
and `store.read(step, ...)` or `store.write(step, ...)` runs one as a single transaction. Steps call
each other freely. A record is kept as JSON in its row's `body`, and the other columns are for
finding it.

The diary's own tables are handled at this level. `work` has the queues, `audio` the recordings,
`transfer` imports and exports, and `integrity` checks, backups and recovery.
"""
