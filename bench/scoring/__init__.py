"""The sets and the figures of bench/quality.py: labels, items, and care."""
