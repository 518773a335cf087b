"""Work that waits in the store, and who has claimed it.

An engine claims entries from the reading `queue` under its owner name, so that each is read
once. `cleanup` releases the claims of a process that died. `screening` lists the entries
whose care is still unread, and `counters` keeps each stage's figures.
"""
