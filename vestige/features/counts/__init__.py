"""Counts: a complete census of the entries, and a review of the readings that are probably
wrong.

For a call in `api`, the `handlers` load the entries (`store`) and count them on a thread
(`rules`). No count is stored; the user's annotations are, on their entries. `cli` and `ui`
show it.
"""
