"""Speech to text, begun while the user is still speaking.

transcriber.py drives it. Audio is buffered (inflow.py) and cut at pauses (phrases.py, loudness.py).
Whisper guesses at each phrase (whisper.py, guesses.py). hearing.py decides what to believe, checks
that all the voice has words (coverage.py), and puts in the user's names (vocabulary.py). draft.py
chooses when to hear several phrases as one passage, and transcript.py joins them.
"""
