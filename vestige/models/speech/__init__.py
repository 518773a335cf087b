"""Speech to text, begun while the user is still speaking.

transcriber.py drives it. Audio is buffered (inflow.py) and cut at pauses (phrases.py, loudness.py).
Whisper transcribes each phrase (whisper.py), hearing.py drops what it invents for noise, and the
phrases are joined (transcript.py). In spare time, draft.py transcribes recent phrases again as one
passage, which is more accurate.
"""
