"""Numbers, times and days, read from words as people say them.

numerals.py turns spelled numbers into digits, and the other modules read what it returns:
clock.py times of day, amounts.py hours of sleep and milligrams, days.py past and due days, and
typed.py a date that someone typed. Each returns None for what the words don't state.
"""
