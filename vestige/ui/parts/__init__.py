"""Views of Vestige's own things that more than one screen shows."""
