"""Entries on their way in from files."""
