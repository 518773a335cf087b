"""Items: the episodes, facts and commitments that an entry tells of.

The lenses find each as a span of the text, and voting.py keeps those that they agree on.
values.py reads a span's values by rule. edits.py lays the user's changes over the result, and
settling.py keeps the entry's label and commitment in step with its items.
"""
