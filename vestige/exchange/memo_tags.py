"""What a recorder wrote into a memo, under FFmpeg's names for it. A video has None."""

import datetime as dt
import re
from contextlib import suppress
from typing import IO, BinaryIO, cast

from vestige.core.errors import Refused

Tags = dict[str, str]

_MP4_EPOCH = dt.datetime(1904, 1, 1, tzinfo=dt.UTC)
_LONGEST_BOX = 1 << 25
_BROADCAST = re.compile(rb"bext.{324}(\d{4}.\d\d.\d\d)(\d\d.\d\d.\d\d)", re.DOTALL)


def tags_of(stream: IO[bytes], kind: str | None, has_ffmpeg: bool) -> Tags | None:
    """Read an audio file's metadata tags, or return None if it is a video.

    `kind` names the FFmpeg demuxer. A phone has no FFmpeg, and must find the same.
    """
    tags = (_by_ffmpeg if has_ffmpeg else _without_ffmpeg)(stream, kind)
    if tags is not None and kind == "mov":  # FFmpeg doesn't show the box with Apple's start time
        tags["apple_date"] = _box(stream, b"moov", b"udta", b"date")[:64].decode(errors="ignore")
    if tags is not None and kind == "wav":  # a broadcast WAV has the two apart
        tags["broadcast"] = f"{tags.get('date', '')}T{tags.get('creation_time', '')}"
    return tags


def _by_ffmpeg(stream: IO[bytes], kind: str | None) -> Tags | None:
    """Read a file's tags with FFmpeg. Return None for a video, and refuse a file with no audio."""
    import av

    try:
        with av.open(stream, "r", format=kind, metadata_errors="ignore") as container:
            cover = av.stream.Disposition.attached_pic
            if any(cover not in video.disposition for video in container.streams.video):
                return None
            pairs = [*container.streams.audio[0].metadata.items(), *container.metadata.items()]
    except (av.FFmpegError, IndexError):
        raise Refused("imports.why.not_audio") from None
    return {key.lower(): value for key, value in pairs}


def _without_ffmpeg(stream: IO[bytes], kind: str | None) -> Tags | None:
    """Read a file's tags in pure Python, or return None for a video. The audio isn't checked."""
    from tinytag import TinyTag, TinyTagException

    tags: Tags = {}
    with suppress(TinyTagException):
        found = TinyTag.get(file_obj=cast(BinaryIO, stream), duration=False)
        tags = {key: values[0] for key, values in found.other.items()} | {"date": found.year or ""}
    if kind == "mov":
        if re.search(rb"hdlr\0{4}(\0{4}|mhlr)vide", _box(stream, b"moov")):
            return None
        header = _box(stream, b"moov", b"mvhd")
        seconds = int.from_bytes(header[4:12] if header.startswith(b"\1") else header[4:8])
        with suppress(OverflowError):
            tags["creation_time"] = f"{_MP4_EPOCH + dt.timedelta(seconds=seconds):%FT%TZ}"
    elif kind == "matroska":
        stream.seek(0)
        if re.search(rb"\x86[\x80-\xff]V_", stream.read(1 << 16)):  # a video track's codec
            return None
    elif kind == "wav":
        stream.seek(0)
        if made := _BROADCAST.search(stream.read(4096)):
            tags["date"], tags["creation_time"] = (part.decode("latin-1") for part in made.groups())
    return tags


def _box(stream: IO[bytes], *path: bytes) -> bytes:
    """Return the contents of the MP4 box at a path of box names, or nothing if it is missing."""
    position, end = 0, float("inf")
    for wanted in path:
        while True:
            stream.seek(position)
            header = stream.read(16)
            long = header.startswith(b"\0\0\0\1")
            size = int.from_bytes(header[8:] if long else header[:4])
            if not 8 <= size <= min(end - position, 1 << 40):
                return b""
            if header[4:8] == wanted:
                position, end = position + (16 if long else 8), position + size
                break
            position += size
    stream.seek(position)
    return stream.read(int(min(max(end - position, 0), _LONGEST_BOX)))
