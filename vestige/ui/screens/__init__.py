"""The app's screens, one to a file, grouped by subject.

A screen opens another with `self.opening(OtherScreen, ...)`. An entry's screen leads back to
several others, so it is opened with `self.opening_entry(id)` and imported only by the app.
"""
