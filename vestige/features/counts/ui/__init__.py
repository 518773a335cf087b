"""The app's screens for the counts and for the review queue."""
