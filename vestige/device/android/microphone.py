"""The phone's microphone, through AudioRecord."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import trio
from jnius import JavaException, autoclass

from vestige.core.audio import BYTES_PER_SECOND, SAMPLE_RATE
from vestige.core.errors import DeviceTrouble
from vestige.device.android.java import array, may_record, service, system
from vestige.device.microphone import BLOCK_BYTES
from vestige.device.sound_card import BLOCK_SECONDS
from vestige.wording import say

if TYPE_CHECKING:
    from android.media import AudioFormat, AudioManager, AudioRecord, MediaRecorder
    from android.os import VibrationAttributes, VibrationEffect, VibratorManager

    AudioSource = MediaRecorder.AudioSource
else:
    AudioFormat = autoclass("android.media.AudioFormat")
    AudioManager = autoclass("android.media.AudioManager")
    AudioRecord = autoclass("android.media.AudioRecord")
    AudioSource = autoclass("android.media.MediaRecorder$AudioSource")
    VibrationAttributes = autoclass("android.os.VibrationAttributes")
    VibrationEffect = autoclass("android.os.VibrationEffect")
    VibratorManager = autoclass("android.os.VibratorManager")

BUFFER_SECONDS = 5  # so long that no thread is needed to keep it empty
MUTE_SECONDS = 2
BUZZ_MILLISECONDS = 300


class PhoneMicrophone:
    """The `Microphone` of a real phone."""

    @asynccontextmanager
    async def listen(self) -> AsyncIterator[AsyncIterator[bytes]]:
        """Open the microphone and yield its blocks of audio, releasing it afterwards."""
        record = await trio.to_thread.run_sync(_start)
        try:
            feed = _AudioRecordBlocks(record)
            await feed.await_sound()
            yield feed
        finally:
            record.release()

    async def signal(self) -> None:
        """Vibrate briefly. As an alarm, it does so in power saving and without touch feedback."""
        manager = system(service(), service().VIBRATOR_MANAGER_SERVICE, VibratorManager)
        buzz = VibrationEffect.createOneShot(BUZZ_MILLISECONDS, VibrationEffect.DEFAULT_AMPLITUDE)
        alarm = VibrationAttributes.createForUsage(VibrationAttributes.USAGE_ALARM)
        manager.getDefaultVibrator().vibrate(buzz, alarm)

    async def name(self) -> str:
        """Return the name to show for the phone's microphone."""
        return say("phone.microphone.name")


def _start() -> AudioRecord:
    """Start an AudioRecord, or raise DeviceTrouble if it isn't allowed or won't open."""
    if not may_record(service()):
        raise DeviceTrouble("phone.microphone.not_allowed")
    form = SAMPLE_RATE, AudioFormat.CHANNEL_IN_MONO, AudioFormat.ENCODING_PCM_16BIT
    try:
        record = AudioRecord(
            AudioSource.VOICE_RECOGNITION, *form, BUFFER_SECONDS * BYTES_PER_SECOND
        )
    except JavaException:
        raise DeviceTrouble("phone.microphone.wont_open") from None
    if record.getState() == AudioRecord.STATE_INITIALIZED:
        record.startRecording()
    if record.getRecordingState() != AudioRecord.RECORDSTATE_RECORDING:
        record.release()
        raise DeviceTrouble("phone.microphone.wont_open")
    return record


class _AudioRecordBlocks(AsyncIterator[bytes]):
    """Yields blocks of PCM from an AudioRecord, and raises DeviceTrouble once it goes mute.

    Android takes a microphone away without an error: it sends zeros, as no room ever does.
    """

    def __init__(self, record: AudioRecord) -> None:
        self._record = record
        self._audio = system(service(), service().AUDIO_SERVICE, AudioManager)
        self._calm_modes = {AudioManager.MODE_NORMAL, self._audio.getMode()}
        self._held = bytearray()
        self._last_sound = trio.current_time()

    async def await_sound(self) -> None:
        """Drop blocks until one has sound, or raise DeviceTrouble if the microphone stays mute."""
        while not any(block := await anext(self)):
            pass
        self._held[:0] = block

    async def __anext__(self) -> bytes:
        await trio.lowlevel.checkpoint()
        while len(self._held) < BLOCK_BYTES and not self._read():
            if self._audio.getMode() not in self._calm_modes:  # a call, ringing or begun
                raise DeviceTrouble("phone.microphone.wont_open")
            if trio.current_time() > self._last_sound + MUTE_SECONDS:
                raise DeviceTrouble("phone.microphone.muted")
            await trio.sleep(BLOCK_SECONDS / 2)
        block, self._held = bytes(self._held[:BLOCK_BYTES]), self._held[BLOCK_BYTES:]
        return block

    def _read(self) -> bool:
        """Take what the AudioRecord has ready, and return whether a whole block is held now."""
        room = bytearray(BLOCK_BYTES)
        count = self._record.read(array(room), 0, len(room), AudioRecord.READ_NON_BLOCKING)
        if count < 0:
            raise DeviceTrouble("phone.microphone.wont_open")
        if any(room):
            self._last_sound = trio.current_time()
        self._held += room[:count]
        return len(self._held) >= BLOCK_BYTES
