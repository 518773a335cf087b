"""Entries on their way in from files, and out again."""
