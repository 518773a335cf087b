"""What a phone does for itself, against FFmpeg doing the same."""

import io
import struct
import sys

import av
import numpy as np
import pytest

from tests.exchange.files import saved, speech
from tests.scripted import Clock
from vestige.core.imports import ImportNote
from vestige.device.audio_files import to_pcm
from vestige.device.resampling import resampled
from vestige.exchange.bundle import Bundle
from vestige.exchange.formats import memos
from vestige.exchange.records import Importer


def tones(rate, *pitches):
    time = np.arange(rate) / rate
    return sum(np.sin(2 * np.pi * pitch * time) / 4 for pitch in pitches).astype(np.float32)


def samples(blocks):
    return np.frombuffer(b"".join(blocks), "<i2").astype(float)


@pytest.mark.parametrize("rate", [8000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000])
def test_resampling_agrees_with_ffmpeg_however_the_sound_is_cut(rate):
    sound = tones(rate, 220, 1300, 3100)
    frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
    frame.rate = rate
    cuts = np.sort(np.random.default_rng(rate).integers(0, rate, 300))
    ours, theirs = samples(resampled(np.split(sound, cuts), rate)), samples(to_pcm([frame]))
    assert len(ours) == len(theirs)
    assert np.abs(ours - theirs)[100:-100].max() < 32


def test_a_pitch_too_high_to_keep_is_not_folded_down():
    assert np.abs(samples(resampled([tones(48_000, 10_000)], 48_000)))[100:-100].max() < 16


def memo(kind, codec, video=False, **tags):
    with av.open(file := io.BytesIO(), "w", kind) as container:
        container.metadata.update(tags)
        frames = [(container.add_stream(codec, 48_000), av.AudioFrame("s16", "mono", 4096))]
        frames[0][1].planes[0].update(bytes(8192))
        frames[0][1].rate = 48_000
        if video:
            frames.append((container.add_stream("mpeg4"), av.VideoFrame(640, 480, "yuv420p")))
        for stream, frame in frames:
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def box(name, *content):
    return struct.pack(">I4s", 8 + sum(map(len, content)), name) + b"".join(content)


def from_an_iphone():
    plain = memo("mp4", "aac", creation_time="2025-06-03T01:15:40Z")
    fields = box(b"mean", bytes(4), b"com.apple.iTunes"), box(b"name", bytes(4), b"voice-memo-uuid")
    tag = box(b"----", *fields, box(b"data", struct.pack(">II", 1, 0), b"096B2196-AAAA"))
    meta = box(b"meta", bytes(4), box(b"hdlr", bytes(8), b"mdirappl", bytes(9)), box(b"ilst", tag))
    extra = box(b"udta", box(b"date", b"2025-06-03T01:14:59Z"), meta)
    moov, udta = plain.rindex(b"moov") - 4, plain.rindex(b"udta") - 4
    return plain[:moov] + box(b"moov", plain[moov + 8 : udta], extra)


def from_a_field_recorder():
    plain, bext = speech("tea"), (bytes(320) + b"2025-06-0301:14:59").ljust(602, b"\0")
    body = plain[8:36] + struct.pack("<4sI", b"bext", len(bext)) + bext + plain[36:]
    return struct.pack("<4sI", b"RIFF", len(body)) + body


@pytest.mark.parametrize(
    ("make", "when"),
    [
        (from_an_iphone, "2025-06-03T03:14:59"),
        (from_a_field_recorder, "2025-06-03T01:14:59"),
        (lambda: memo("mp4", "aac", creation_time="2025-06-03T01:15:40Z"), "2025-06-03T03:15:40"),
        (lambda: memo("mp4", "aac"), "2020-01-01"),
        (lambda: memo("mp4", "aac", video=True), None),
        (lambda: memo("mp3", "mp3", date="2025-06-03T08:30:00"), "2025-06-03T08:30"),
        (lambda: memo("ogg", "libopus", date="2025-06-03"), "2025-06-03"),
        (lambda: memo("flac", "flac", creation_time="2025-06-03T01:15:40Z"), "2025-06-03T03:15:40"),
        (lambda: memo("wav", "pcm_s16le", date="2025"), "2020-01-01"),
    ],
)
def test_a_memo_gets_the_same_time_and_identity(tmp_path, monkeypatch, make, when):
    def read(has_ffmpeg):
        importer = Importer(Clock()().tzinfo, "witness", has_ffmpeg)
        with Bundle(path) as bundle:
            [found] = memos.read(*bundle.files.values(), importer)
        return (found.source, found.entry.moment.isoformat()) if when else found

    path = saved(tmp_path / "2020-01-01.memo", make())
    by_ffmpeg = read(has_ffmpeg=True)
    monkeypatch.setitem(sys.modules, "av", None)
    assert read(has_ffmpeg=False) == by_ffmpeg
    assert by_ffmpeg[1].startswith(when) if when else by_ffmpeg is ImportNote.OTHER_FILES
