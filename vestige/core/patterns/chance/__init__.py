"""Whether a link could be chance.

odds.py has the exact tests. strata.py repeats one among days that are alike, and budget.py allows
for all the links that were tried.
"""
