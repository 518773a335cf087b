"""The one audio format inside Vestige: 16 kHz, mono, 16-bit little-endian PCM."""

SAMPLE_RATE = 16_000
BYTES_PER_SECOND = 2 * SAMPLE_RATE
TAKE_SECONDS = 30
LONGEST_FILE_HOURS = 2  # about as much speech as an entry holds


def peak_level(block: bytes) -> float:
    """Return the peak volume of a block of PCM, from 0 to 1."""
    samples = memoryview(block).cast("h")
    return max(max(samples, default=0), -min(samples, default=0)) / 32768
