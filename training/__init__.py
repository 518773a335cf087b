"""Trains the compact profile's lenses. See README.md beside this file."""
