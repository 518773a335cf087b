"""Scores how well a profile reads: labels, items and care. `__main__` describes the command."""
