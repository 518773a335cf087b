"""Links across days: a label with a factor, before and since a date, and at a time of day.

calendar.py indexes the days. links.py, changes.py and timings.py each make a `DaySplit` (split.py)
for one kind of pattern: the days compared, their two rates, and the sentence that states them.
tester.py weighs those for the detector, and questions.py for a person's own comparison.
evidence.py finds the words behind each day.
"""
