"""The machine that Vestige runs on: its microphone, folders, clock and audio decoder.

The engine is told all of it through one `host.Host`, which tests replace with their own.
`this_computer` makes a desktop's, and `android.host.this_phone` a phone's. All audio is passed on
as PCM: 16-bit mono at `core.audio.SAMPLE_RATE`.
"""
