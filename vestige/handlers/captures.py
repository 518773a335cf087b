"""Calls that go to the capture actor, and the user's say over audio that waits."""

from vestige.api.call import Answer, Call
from vestige.api.captures import DiscardRecording, RetryRecording
from vestige.api.events import RecordingEnded, Stage
from vestige.core.entries import Recording
from vestige.runtime.channels import request
from vestige.runtime.context import EngineContext
from vestige.store.audio import recordings


async def pass_to_capture(call: Call[Answer], context: EngineContext) -> Answer:
    """Hand a call to the capture actor, and return its reply."""
    return await request(context.captures, call)


async def retry_recording(call: RetryRecording, context: EngineContext) -> Recording:
    """Queue a failed or unheard recording to be transcribed again."""
    recording = await context.store.write(recordings.retry, call.recording)
    context.bells[Stage.TRANSCRIBING].ring()
    return recording


async def discard_recording(call: DiscardRecording, context: EngineContext) -> None:
    """Delete a waiting recording and its audio."""
    recording = await context.store.read(recordings.find, call.recording)
    await context.discard_recording(recording.id)
    context.events.publish(RecordingEnded(recording.id))
