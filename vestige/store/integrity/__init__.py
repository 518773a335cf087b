"""Noticing damage to the store, and getting back from it.

`preflight` decides at each start whether to run the full `checks`. `backups` keeps verified
copies. `recovery` reads the rows that are left in a damaged file (`salvage`, `wal`) and adds
them to a copy of the newest backup (`merging`).
"""
