"""From three lenses' answers to one reading of an entry.

readings.py defines both. Lens results arrive in jobs (jobs.py), and convergence.py votes on
each field. care.py decides how gently the entry must be met. corrections.py lays the user's
changes over the vote, and spelling.py gives each tag one spelling across the diary.
"""
