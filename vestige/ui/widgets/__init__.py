"""The general widgets that screens are built from. None knows of entries or of the engine.

A screen nests `Column` and `Row` around `Text` and controls, in plain Python with no kv files.
Widths come down from the parent, and heights come up from the content.
"""
