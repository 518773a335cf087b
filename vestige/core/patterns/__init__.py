"""What keeps happening in a diary, and whether it could be chance.

detection.py is the way in. The last 90 days' entries are reduced to what counts (window.py). Each
carries signatures (identity.py), and a signature with enough entries is a pattern (counting.py).
One that claims a link between two things is tested against chance (links.py, comparisons.py,
chance.py). Patterns are then worded (claims.py), moved between states (lifecycle.py) and ranked
(ranking.py). callouts.py picks the one to mention under a new entry.
"""
