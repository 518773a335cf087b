"""The page for a doctor or coach: what it says, and where each word and bar goes.

summary.py gathers its sentences, weekly.py its charts, and layout.py sets both on the sheets of
sheets.py. The PDF and the app's preview draw the same sheets, so the user sees what will be saved.
"""
