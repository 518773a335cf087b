"""Pieces of screens that show Vestige's own things: an entry's row, a reading, a download.

Most are functions from the engine's values to widgets. The classes hold something that moves
without a redraw, such as a progress bar.
"""
