"""The lines that Vestige says about entries.

follow_ups.py, observations.py and roast/ decide what there is to say. A line is a template
from the wording files (frames.py), filled with the entry's own everyday words (slots.py,
tasks.py, excerpts.py). A generative model may be asked to word a question or a punchline
(briefs.py), and its draft must have a listed shape (vetting.py). Every line must then pass
guard.py, or it isn't said.
"""
