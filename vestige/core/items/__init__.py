"""Items: the episodes, facts and commitments that an entry tells of.

The lenses find each as a span of the text, and voting.py keeps those that they agree on.
values.py reads a span's values by rule. settling.py lays the user's edits over the result, and
keeps the entry's label and commitment in step with its items. An edit is typed (changes.py) or
comes from an answer to the follow-up (answers.py), and edits.py keeps it when the entry changes.
chips.py words an item, and shapes.py gives its JSON.
"""
