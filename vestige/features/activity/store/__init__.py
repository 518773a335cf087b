"""Activity's SQL: `queries` reads it as far as consent allows, and `updates` writes and erases
it.
"""
