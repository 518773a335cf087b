"""The machine that Vestige runs on: its microphone, folders, clock and audio decoder."""
