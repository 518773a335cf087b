"""Calls that go to the capture actor, and the user's say over audio that waits."""

from vestige.actors.channels import request
from vestige.actors.parts import Parts
from vestige.api.call import Answer, Call
from vestige.api.captures import DiscardRecording, RetryRecording
from vestige.api.events import RecordingEnded, Stage
from vestige.core.entries import Recording
from vestige.store import recordings


async def pass_to_capture(call: Call[Answer], parts: Parts) -> Answer:
    """Hand a call to the capture actor, and return its reply."""
    return await request(parts.captures, call)


async def retry_recording(call: RetryRecording, parts: Parts) -> Recording:
    """Queue a failed or unheard recording to be transcribed again."""
    recording = await parts.store.write(recordings.retry, call.recording)
    parts.bells[Stage.TRANSCRIBING].ring()
    return recording


async def discard_recording(call: DiscardRecording, parts: Parts) -> None:
    """Delete a waiting recording and its audio."""
    recording = await parts.store.read(recordings.find, call.recording)
    await parts.discard_recording(recording.id)
    parts.events.publish(RecordingEnded(recording.id))
