"""Audio files through the phone's own codecs."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from jnius import JavaException, autoclass

from vestige.core.errors import Refused
from vestige.device.android.java import NULL, array, not_null
from vestige.device.resampling import Samples, resampled

if TYPE_CHECKING:
    from android.media import AudioFormat, MediaCodec, MediaExtractor, MediaFormat

    BufferInfo = MediaCodec.BufferInfo
else:
    AudioFormat = autoclass("android.media.AudioFormat")
    MediaCodec = autoclass("android.media.MediaCodec")
    BufferInfo = autoclass("android.media.MediaCodec$BufferInfo")
    MediaExtractor = autoclass("android.media.MediaExtractor")
    MediaFormat = autoclass("android.media.MediaFormat")

WAIT_MICROSECONDS = 10_000
WAITS = 500  # after which a codec that gives nothing is taken to have ended

_END = MediaCodec.BUFFER_FLAG_END_OF_STREAM
_ENCODINGS = {
    AudioFormat.ENCODING_PCM_16BIT: ("<i2", 32768),
    AudioFormat.ENCODING_PCM_FLOAT: ("<f4", 1),
}


def decode(path: Path) -> Iterator[bytes]:
    """Yield an audio file's sound as blocks of PCM, or raise Refused if it isn't audio.

    A damaged file gives what is left of it.
    """
    with ExitStack() as stack:
        try:
            extractor, codec = _open(path, stack)
        except (JavaException, LookupError):
            raise Refused("speech.file.not_audio", path=path) from None
        for rate, alike in groupby(_decoded(extractor, codec), lambda each: each[0]):
            yield from resampled((samples for _, samples in alike), rate)


def _open(path: Path, stack: ExitStack) -> tuple[MediaExtractor, MediaCodec]:
    """Open a file's first audio track and start its codec. Raise LookupError if it has none."""
    stack.callback((extractor := MediaExtractor()).release)
    extractor.setDataSource(str(path))
    for track in range(extractor.getTrackCount()):
        form = extractor.getTrackFormat(track)
        if (kind := form.getString(MediaFormat.KEY_MIME) or "").startswith("audio/"):
            extractor.selectTrack(track)
            stack.callback((codec := MediaCodec.createDecoderByType(kind)).release)
            codec.configure(form, NULL, NULL, 0)
            codec.start()
            return extractor, codec
    raise LookupError


def _decoded(extractor: MediaExtractor, codec: MediaCodec) -> Iterator[tuple[int, Samples]]:
    """Run the codec to the end of the file, yielding each buffer's sample rate and mono samples.

    An error or a stall ends it quietly. The rate is the codec's to say: a file's may be half of it.
    """
    about, fed, waits = BufferInfo(), False, 0
    with suppress(JavaException, LookupError):
        while waits < WAITS and not about.flags & _END:
            fed = fed or _feed(extractor, codec)
            buffer_index = codec.dequeueOutputBuffer(about, WAIT_MICROSECONDS)
            waits = waits + 1 if buffer_index < 0 else 0
            if buffer_index >= 0:
                if about.size:
                    yield _sound(codec, buffer_index, about.size)
                codec.releaseOutputBuffer(buffer_index, False)


def _feed(extractor: MediaExtractor, codec: MediaCodec) -> bool:
    """Give the codec all that it has room for. True once the file has ended."""
    while (buffer_index := codec.dequeueInputBuffer(0)) >= 0:
        if (size := extractor.readSampleData(not_null(codec.getInputBuffer(buffer_index)), 0)) < 0:
            codec.queueInputBuffer(buffer_index, 0, 0, 0, _END)
            return True
        codec.queueInputBuffer(buffer_index, 0, size, extractor.getSampleTime(), 0)
        extractor.advance()
    return False


def _sound(codec: MediaCodec, buffer_index: int, size: int) -> tuple[int, Samples]:
    """Return the sample rate and mono samples of one of the codec's output buffers."""
    form = not_null(codec.getOutputFormat(buffer_index))
    not_null(codec.getOutputBuffer(buffer_index)).get(array(sound := bytearray(size)))
    encoding = form.getInteger(MediaFormat.KEY_PCM_ENCODING, AudioFormat.ENCODING_PCM_16BIT)
    kind, loudest = _ENCODINGS[encoding]
    frames = np.frombuffer(sound, kind).reshape(-1, form.getInteger(MediaFormat.KEY_CHANNEL_COUNT))
    mono: Samples = frames.mean(axis=1, dtype=np.float32) / loudest
    return form.getInteger(MediaFormat.KEY_SAMPLE_RATE), mono
