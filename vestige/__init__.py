"""Vestige: an on-device cognition tracker for people with ADHD."""
