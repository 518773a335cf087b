"""The blocking calls to PortAudio, through sounddevice."""

import math
import os
import threading
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from vestige.core.audio import SAMPLE_RATE
from vestige.core.errors import DeviceTrouble
from vestige.device.audio_files import to_pcm

if TYPE_CHECKING:
    from av import AudioFrame

Stream: TypeAlias = Any  # a sounddevice.RawInputStream, which has no types

BLOCK_SECONDS = 0.05
_DEVICE_BUFFER_SECONDS = 0.25  # more would outlast a longer hiccup, but deliver the sound later
_TONE_HZ, _TONE_SECONDS, _TONE_PEAK = 880, 0.2, 8000
_stderr_turn = threading.RLock()


def input_name() -> str:
    """Return the name of the default input device."""
    with _portaudio() as audio:
        return str(_default_input(audio)["name"])


def open_input() -> Stream:
    """Open and start the default input: in Vestige's format if it can, or else in its own."""
    with _portaudio() as audio:
        device = _default_input(audio)
        for rate in (SAMPLE_RATE, round(device["default_samplerate"])):
            for channels in (1, 2, device["max_input_channels"]):
                with suppress(audio.PortAudioError):
                    stream = audio.RawInputStream(
                        rate, channels=channels, dtype="int16", latency=_DEVICE_BUFFER_SECONDS
                    )
                    try:
                        stream.start()
                    except audio.PortAudioError:
                        stream.close()
                        raise
                    return stream
    raise DeviceTrouble("speech.microphone.refused")


def read(stream: Stream, stop: threading.Event) -> Iterator[bytes]:
    """Yield blocks of PCM from a stream, until `stop` is set or the device fails."""
    blocks = _raw_blocks(stream, stop)
    if (stream.samplerate, stream.channels) == (SAMPLE_RATE, 1):
        return blocks
    return to_pcm(_frame(block, round(stream.samplerate), stream.channels) for block in blocks)


def beep() -> None:
    """Play a short tone, if there is a speaker."""
    with (
        suppress(DeviceTrouble),
        _portaudio() as audio,
        suppress(audio.PortAudioError),
        audio.RawOutputStream(channels=1, dtype="int16") as speaker,
    ):
        speaker.write(_tone(speaker.samplerate))


def _raw_blocks(stream: Stream, stop: threading.Event) -> Iterator[bytes]:
    """Yield blocks in the device's own format, until `stop` is set or the device fails."""
    from sounddevice import PortAudioError

    frames = round(stream.samplerate * BLOCK_SECONDS)
    with suppress(PortAudioError):
        while not stop.is_set():
            if stream.read_available >= frames:  # a read that had to wait could wait for ever
                yield bytes(stream.read(frames)[0])
            else:
                stop.wait(BLOCK_SECONDS / 5)


def _frame(block: bytes, rate: int, channels: int) -> "AudioFrame":
    """Wrap raw 16-bit samples as an FFmpeg frame, for resampling."""
    import av

    frame = av.AudioFrame("s16", f"{channels}c", len(block) // (2 * channels))
    frame.planes[0].update(block)
    frame.rate = rate
    return frame


def _tone(rate: float) -> bytes:
    """Return the samples of a sine that swells and fades, so that it doesn't click."""
    count = round(rate * _TONE_SECONDS)
    wave = (
        math.sin(math.pi * i / count) * math.sin(math.tau * _TONE_HZ * i / rate)
        for i in range(count)
    )
    return array("h", (round(_TONE_PEAK * sample) for sample in wave)).tobytes()


def _default_input(audio: Any) -> Any:
    """Return PortAudio's description of the default input, or raise DeviceTrouble."""
    try:
        return audio.query_devices(kind="input")
    except (audio.PortAudioError, ValueError) as error:
        raise DeviceTrouble("speech.microphone.none") from error


@contextmanager
def _portaudio() -> Iterator[Any]:
    """Yield the sounddevice module, with stderr silenced meanwhile, since ALSA floods it."""
    with _stderr_turn, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            try:
                import sounddevice
            except OSError as error:
                raise DeviceTrouble("speech.microphone.no_portaudio") from error
            yield sounddevice
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
