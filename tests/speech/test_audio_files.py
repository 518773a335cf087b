import os
import wave

import av
import numpy as np
import pytest

from tests.speech.sounds import STANDUP, floats, pitch, recorded
from vestige.core.audio import BYTES_PER_SECOND, SAMPLE_RATE
from vestige.core.errors import Refused
from vestige.device.audio_files import decode

CODECS = {"wav": "pcm_s24le", "flac": "flac", "ogg": "libopus", "mp3": "libmp3lame", "m4a": "aac"}


def write(path, seconds=2, rate=48_000, layout="stereo"):
    """A tone of 440 Hz in every channel."""
    sound = 0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)
    planes = np.tile(sound.astype(np.float32), (av.AudioLayout(layout).nb_channels, 1))
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.rate = rate
    with av.open(path, "w") as file:
        stream = file.add_stream(CODECS[path.suffix[1:]], rate=rate, layout=layout)
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def refusal(path):
    with pytest.raises(Refused) as caught:
        list(decode(path))
    assert "\n" not in str(caught.value)
    assert str(path) in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize(("rate", "layout"), [(8000, "mono"), (48_000, "stereo")])
def test_every_format_keeps_its_length_and_pitch(tmp_path, suffix, rate, layout):
    sound = recorded(write(tmp_path / f"a.{suffix}", rate=rate, layout=layout))
    assert len(sound) / SAMPLE_RATE == pytest.approx(2, abs=0.2)  # codecs pad a little
    assert pitch(sound) == pytest.approx(440, abs=2)


def test_six_channels_become_one(tmp_path):
    sound = recorded(write(tmp_path / "a.flac", rate=44_100, layout="5.1"))
    assert (len(sound), pitch(sound)) == (2 * SAMPLE_RATE, 440)


def test_two_files_joined_end_to_end_are_both_heard(tmp_path):
    first = write(tmp_path / "a.mp3", rate=44_100).read_bytes()
    second = write(tmp_path / "b.mp3", rate=22_050, layout="mono").read_bytes()
    (tmp_path / "both.mp3").write_bytes(first + second)
    assert len(recorded(tmp_path / "both.mp3")) / SAMPLE_RATE == pytest.approx(4, abs=0.3)


def test_a_long_file_comes_in_small_blocks(tmp_path):
    sizes = [len(block) for block in decode(write(tmp_path / "a.wav", 60, 8000, "mono"))]
    assert sum(sizes) == 60 * BYTES_PER_SECOND
    assert max(sizes) <= 2 * BYTES_PER_SECOND


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_file_cut_short_gives_what_it_has(tmp_path, suffix):
    path = write(tmp_path / f"a.{suffix}", seconds=6)
    os.truncate(path, path.stat().st_size // 2)
    sound = floats(b"".join(decode(path)))
    assert 1.9 < len(sound) / SAMPLE_RATE < 3.5
    assert pitch(sound) == pytest.approx(440, abs=2)


def test_the_content_counts_and_not_the_name(tmp_path):
    (odd := tmp_path / "memo: 100% café.txt").write_bytes(STANDUP.read_bytes())
    assert list(decode(odd)) == list(decode(STANDUP))


@pytest.mark.parametrize("suffix", [*CODECS, "txt"])
def test_a_file_that_is_not_audio_is_refused(tmp_path, suffix, capfd):
    (path := tmp_path / f"a.{suffix}").write_text("Dear diary, this is not a sound.\n" * 200)
    assert "isn't audio" in refusal(path)
    assert capfd.readouterr().err == ""


def test_a_playlist_is_not_followed(tmp_path):
    write(tmp_path / "a.wav")
    (playlist := tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
    assert "isn't audio" in refusal(playlist)


def test_a_missing_or_empty_file_or_a_folder_is_refused(tmp_path):
    assert "No such file" in refusal(tmp_path / "gone.wav")
    assert "isn't a file" in refusal(tmp_path)
    (empty := tmp_path / "empty.wav").touch()
    assert "no sound" in refusal(empty)
    with wave.open(str(empty), "wb") as header:
        header.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
    assert "no sound" in refusal(empty)
