"""What keeps happening in a diary, and whether it could be chance.

detection.py is the way in. The last 90 days' entries are reduced to what counts (window.py). Each
carries signatures (identity.py), and a signature with enough entries is a pattern (counting.py).
One that claims a link between two things (links.py, comparisons.py) is tested against chance
(chance/), as are the links across days (across_days/). Patterns are then worded (claims.py), moved
between states (lifecycle.py) and ranked (ranking.py). callouts.py picks the one to mention under a
new entry.
"""
