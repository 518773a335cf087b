"""Optional features, each whole in one folder: activity, learning and counts.

The diary imports none of them directly. Where it needs one inside a transaction, it calls a plain
function in `seams.py`. A feature may use any layer of the diary below its own.
"""
