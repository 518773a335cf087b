"""The one audio format inside Vestige: 16 kHz, mono, 16-bit little-endian PCM."""

SAMPLE_RATE = 16_000
BYTES_PER_SECOND = 2 * SAMPLE_RATE
TAKE_SECONDS = 30


def level(block: bytes) -> float:
    """A block's peak, from 0 to 1, for a meter."""
    samples = memoryview(block).cast("h")
    return max(max(samples, default=0), -min(samples, default=0)) / 32768
