"""The one audio format inside Vestige: 16 kHz, mono, 16-bit little-endian PCM."""

SAMPLE_RATE = 16_000
BYTES_PER_SECOND = 2 * SAMPLE_RATE
TAKE_SECONDS = 30
