"""Fetching, converting and running the models."""
