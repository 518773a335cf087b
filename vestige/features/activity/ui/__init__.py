"""The app's screens for activity: its settings, a day's timeline, and the widgets for a stretch."""
