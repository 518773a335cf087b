"""The system's microphone is tested in a child process, through ALSA devices made of files."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
import trio

from tests.speech.sounds import STANDUP, floats, hiss, pcm, pitch, tone
from vestige.core.audio import BYTES_PER_SECOND
from vestige.core.errors import Refused
from vestige.device.audio_files import decode
from vestige.device.microphone import FileMicrophone

needs_alsa = pytest.mark.extra(group="microphone")
CHILD = """
import sys, time, trio
from vestige.core.errors import DeviceTrouble
from vestige.device.microphone import SystemMicrophone

microphone, out = SystemMicrophone(stall_seconds=1), sys.stdout.buffer

async def take(count, after_each=lambda heard: None):
    async with microphone.listen() as blocks:
        for heard in range(1, count + 1):
            out.write(await anext(blocks))
            after_each(heard)

async def main():
    try:
{steps}
    except DeviceTrouble as trouble:
        print(trouble, file=sys.stderr)

trio.run(main)
"""


@pytest.fixture
def run(tmp_path):
    """Runs some steps where the only sound device is the one described: by default, a lost one."""

    def run(steps, device="pcm.default { type hw; card 31 }"):
        (config := tmp_path / "alsa.conf").write_text(device)
        script = CHILD.format(steps=textwrap.indent(textwrap.dedent(steps), 8 * " "))
        environment = os.environ | {"ALSA_CONFIG_PATH": str(config), "HOME": str(tmp_path)}
        child = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, timeout=60
        )
        assert child.returncode == 0, child.stderr
        return child.stdout, child.stderr.decode()

    return run


def playing(path, sound=None, into=os.devnull):
    if sound is not None:
        path.write_bytes(sound)
    return f'pcm.default {{ type file; slave.pcm {{ type null }} file "{into}"; infile "{path}" }}'


@needs_alsa
def test_a_take_is_exactly_what_the_device_heard_even_for_a_slow_listener(run, tmp_path):
    sound = pcm(hiss(40))  # more than the microphone holds for its listener
    steps = "await take(800, lambda heard: heard == 3 and time.sleep(1.5))"
    assert run(steps, playing(tmp_path / "in.raw", sound)) == (sound, "")


@needs_alsa
def test_a_second_take_gets_the_device_back(run, tmp_path):
    sound = pcm(hiss(1))
    steps = "await take(20); await take(20)"
    assert run(steps, playing(tmp_path / "in.raw", sound)) == (2 * sound, "")


@needs_alsa
def test_a_device_that_only_does_48_khz_stereo_is_converted(run, tmp_path):
    steps = """
        import sounddevice
        real = sounddevice.RawInputStream
        def fussy(rate, channels, **options):
            if (rate, channels) != (48_000, 2):
                raise sounddevice.PortAudioError("Invalid sample rate")
            return real(rate, channels=channels, **options)
        device = sounddevice.query_devices(kind="input") | {"default_samplerate": 48_000.0}
        sounddevice.RawInputStream, sounddevice.query_devices = fussy, lambda kind: device
        await take(20)
    """
    stereo = pcm(np.repeat(tone(6, 440 / 3), 2))
    heard, said = run(steps, playing(tmp_path / "in.raw", stereo))
    assert said == ""
    assert len(heard) / BYTES_PER_SECOND == pytest.approx(1, abs=0.01)
    assert pitch(floats(heard)) == pytest.approx(440, abs=2)


@needs_alsa
@pytest.mark.parametrize("failure", ["raise sounddevice.PortAudioError('unplugged')", "return 0"])
def test_a_device_that_vanishes_or_stalls_gives_all_it_heard_and_one_line(run, tmp_path, failure):
    steps = f"""
        import sounddevice
        left = [800] * 10
        def available(stream):
            if left:
                return left.pop()
            {failure}
        sounddevice.RawInputStream.read_available = property(available)
        await take(20)
    """
    sound = pcm(hiss(1))
    heard, said = run(steps, playing(tmp_path / "in.raw", sound))
    assert heard == sound[: BYTES_PER_SECOND // 2]
    assert said.startswith("The microphone stopped")
    assert said.count("\n") == 1


@needs_alsa
@pytest.mark.parametrize("steps", ["await take(1)", "await microphone.name()"])
def test_no_microphone_is_one_line(run, steps):
    assert run(steps) == (b"", "No microphone was found. Connect one, or type the entry.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere sounddevice brings PortAudio")
def test_no_portaudio_is_one_line_and_no_tone(run):
    steps = """
        import ctypes.util
        ctypes.util.find_library = lambda name: None
        await microphone.signal()
        await take(1)
    """
    _, said = run(steps)
    assert said.startswith("The microphone needs PortAudio")
    assert said.count("\n") == 1


@needs_alsa
def test_the_device_has_a_name_and_the_signal_is_a_tone(run, tmp_path):
    device = playing(tmp_path / "in.raw", b"", into=tmp_path / "out.raw")
    steps = "print(await microphone.name()); await microphone.signal()"
    assert run(steps, device) == (b"default\n", "")
    assert pitch(floats((tmp_path / "out.raw").read_bytes()), 44_100) == pytest.approx(880, abs=10)


@needs_alsa
def test_with_no_speaker_the_signal_does_nothing(run):
    assert run("await microphone.signal()") == (b"", "")


def test_nothing_heavy_is_imported_until_it_is_used(run):
    steps = """
        import vestige.models.speech.transcriber
        print(*{"av", "numpy", "sounddevice", "_pywhispercpp"} & set(sys.modules))
    """
    assert run(steps) == (b"\n", "")


async def test_a_file_plays_at_the_pace_of_speech_and_then_silence(autojump_clock):
    whole = b"".join(decode(STANDUP))
    async with FileMicrophone(STANDUP).listen() as blocks:
        started = trio.current_time()
        heard = b"".join([await anext(blocks) for _ in range(240)])
        assert trio.current_time() - started == pytest.approx(12)
    assert heard == whole.ljust(12 * BYTES_PER_SECOND, b"\0")


async def test_a_missing_file_is_refused_before_the_take_begins(tmp_path):
    with pytest.raises(Refused):
        async with FileMicrophone(tmp_path / "gone.wav").listen():
            pytest.fail("the take began")
