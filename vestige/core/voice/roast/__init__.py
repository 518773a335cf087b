"""The Roast: what there is to mock in a month, and the lines that do it.

month.py holds the month's light entries and what is off limits. habits.py and prose.py find
material in what the entries tell of and in how they are written. lines.py picks from that material,
and words it in a persona's voice.
"""
