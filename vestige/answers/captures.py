"""Calls that go to the capture actor, and the user's say over audio that waits."""

from vestige.actors.capture import discard
from vestige.actors.channels import request
from vestige.actors.parts import Parts
from vestige.answers.registry import answer
from vestige.api.captures import (
    AddAudio,
    AddText,
    DiscardRecording,
    EndTake,
    Record,
    RetryRecording,
)
from vestige.api.events import RecordingEnded, Stage
from vestige.core.entries import Recording
from vestige.store import recordings


@answer.register
async def _capture(call: AddText | AddAudio | Record | EndTake, parts: Parts) -> object:
    return await request(parts.captures, call)


@answer.register
async def _retry(call: RetryRecording, parts: Parts) -> Recording:
    recording = await parts.store.write(recordings.retry, call.recording)
    parts.bells[Stage.TRANSCRIBING].ring()
    return recording


@answer.register
async def _discard(call: DiscardRecording, parts: Parts) -> None:
    recording = await parts.store.read(recordings.find, call.recording)
    await discard(parts, recording.id)
    parts.events.publish(RecordingEnded(recording.id))
