"""Promises: a diary's commitments, with the same one made again gathered into one row.

Nothing is stored but the user's marks, Done and Let go, which are kept on the entries that made
the promise. So they are exported, restored, deleted and recovered as entries are.
"""
