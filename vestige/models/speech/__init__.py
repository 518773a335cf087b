"""Speech to text: cutting a stream into phrases, Whisper, and joining what it heard."""
