"""Audio files of any rate and channel count, as a stream of Vestige's PCM."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from vestige.core.audio import BYTES_PER_SECOND, LONGEST_FILE_HOURS, SAMPLE_RATE
from vestige.core.errors import Refused

if TYPE_CHECKING:
    from av import AudioFrame

Decoder = Callable[[Path], Iterator[bytes]]

# FFmpeg also knows playlists, which name other files and addresses. These formats name nothing.
_FORMATS = "wav,flac,ogg,mp3,mov,aac,matroska,caf,aiff,amr,asf,au,w64,wv"
_SELF_CONTAINED = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}


def decode(path: Path, decoder: Decoder | None = None) -> Iterator[bytes]:
    """Yield an audio file's sound as blocks of PCM, from `decoder` or else from FFmpeg.

    A damaged file gives what is left of it. One that is unreadable, empty or not audio raises
    Refused at the first block, and one that is too long raises it on reaching the limit.
    """
    try:
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise Refused("speech.file.not_a_file", path=path)
        with path.open("rb") as file:
            blocks = decoder(path) if decoder else to_pcm(_frames(file, path))
            if not file.peek(1) or (first := next(blocks, None)) is None:
                raise Refused("speech.file.empty", path=path)
            room = LONGEST_FILE_HOURS * 3600 * BYTES_PER_SECOND
            for block in chain([first], blocks):
                if (room := room - len(block)) < 0:
                    raise Refused("speech.file.too_long", path=path, hours=LONGEST_FILE_HOURS)
                yield block
    except OSError as error:
        raise Refused("errors.unreadable", path=path, reason=error.strerror) from error


def to_pcm(frames: Iterable["AudioFrame"]) -> Iterator[bytes]:
    """Convert FFmpeg's frames, whose format may change on the way, to blocks of PCM."""
    import av

    for _, alike in groupby(frames, lambda frame: (frame.rate, frame.layout, frame.format.name)):
        resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
        for frame in chain(alike, [None]):  # None flushes it
            for block in resampler.resample(frame):
                yield bytes(block.planes[0])[: 2 * block.samples]


def _frames(file: BinaryIO, path: Path) -> Iterator["AudioFrame"]:
    """Yield a file's decoded audio frames, skipping bad packets. Refuse one that isn't audio."""
    import av

    try:
        container = av.open(file, "r", options=_SELF_CONTAINED, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise Refused("speech.file.not_audio", path=path) from error
    with container, suppress(av.InvalidDataError, av.EOFError):  # the file is cut short
        if not (container.streams.audio and container.streams.audio[0].rate):
            raise Refused("speech.file.not_audio", path=path)
        for packet in container.demux(container.streams.audio[0]):
            with suppress(av.FFmpegError):  # one bad packet; the next may be whole
                yield from packet.decode()
