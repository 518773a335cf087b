"""Days: all that the entries tell of each date, whichever entry told it.

day.py merges items into days. medicine.py says which medicine "my meds" is, and when its dose
changed. factors.py names what a label can be compared with, and marks.py holds the dates that the
user has marked. table.py writes days as CSV. Links between days are in `core.patterns.across_days`.
"""
