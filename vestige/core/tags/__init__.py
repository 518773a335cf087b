"""The user's own tags: how they are spelled, and the rules that rename, merge and define them.

A rule never destroys what an entry had. The reading keeps its tags from before the rules, and the
rules are applied to those in the order that they were made, so that any one can be taken back.
"""
