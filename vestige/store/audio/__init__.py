"""Audio that waits to be transcribed.

Each recording is a row (`recordings`) and a private file (`files`). The row is made first,
and both go once the transcript is saved.
"""
