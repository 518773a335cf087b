"""The model's own process. It ends when it has long been idle, or when the engine has gone."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
import trio

from vestige.core.reading.jobs import describe_error
from vestige.models.generative import requests
from vestige.models.generative.context import Unloadable
from vestige.models.generative.model import ChatModel, open_model
from vestige.models.generative.requests import (
    ChildSetup,
    ModelReply,
    PauseRequest,
    ReadRequest,
    Request,
    TranscribeRequest,
    WriteRequest,
)
from vestige.models.profile import ModelFiles


async def serve(setup: ChildSetup, listener: socket.socket) -> None:
    """Load the model and answer requests, each of which arrives as a socket of its own.

    It never returns: the process exits once it has long been idle, or the engine has gone.
    """
    projector = Path(setup.projector) if setup.projector else None
    files = ModelFiles(setup.name, Path(setup.weights), projector)
    idle = trio.CancelScope()

    async def serve_one(stream: trio.SocketStream) -> None:
        async with stream:
            await _serve_connection(model, stream)
        if len(nursery.child_tasks) == 1:
            idle.deadline = trio.current_time() + setup.idle_seconds

    async with open_model(files, Path(setup.cache)) as model, trio.open_nursery() as nursery:
        with idle:
            while True:
                await trio.lowlevel.wait_readable(listener)
                _, arrived, _, _ = socket.recv_fds(listener, 1, 1)
                if not arrived:
                    break
                idle.deadline = float("inf")
                nursery.start_soon(
                    serve_one, trio.SocketStream(trio.socket.socket(fileno=arrived[0]))
                )
        os._exit(0)  # nothing is left to save, and a native call may be stuck


async def _serve_connection(model: ChatModel, stream: trio.SocketStream) -> None:
    """Read one request from a socket and reply to it. Cancel it if the caller hangs up."""

    async def until_hung_up() -> None:
        with suppress(trio.BrokenResourceError):
            await stream.receive_some()
        nursery.cancel_scope.cancel()

    async def pulse() -> None:
        """Send a heartbeat whenever the model has made progress, so that slow isn't hung."""
        while True:
            before = model.batcher.calls_ended
            await trio.sleep(requests.PULSE_SECONDS)
            if model.batcher.calls_ended > before:
                with suppress(trio.BrokenResourceError):
                    await stream.send_all(requests.PULSE)

    async with trio.open_nursery() as nursery:
        with suppress(trio.BrokenResourceError):
            request = msgspec.json.decode(await requests.receive(stream), type=Request)
            nursery.start_soon(until_hung_up)
            async with trio.open_nursery() as working:
                working.start_soon(pulse)
                try:
                    reply = ModelReply(await _answer(model, request))
                except Exception as error:
                    reply = ModelReply(error=describe_error(error))
                working.cancel_scope.cancel()
            await requests.send(stream, reply)


async def _answer(model: ChatModel, request: Request) -> object:
    """Run one request on the model, and return its result. A pause lasts until it is cancelled."""
    match request:
        case PauseRequest():
            with model.batcher.holding():
                await trio.sleep_forever()
        case ReadRequest(lens, text, known):
            return await model.read(lens, text, known)
        case WriteRequest(instructions, material, most):
            return await model.write(instructions, material, most)
        case TranscribeRequest(pcm, ask, urgent):
            return await model.hear(pcm, ask, urgent=urgent)
    return None


if __name__ == "__main__":
    # From here on, what llama.cpp says as it aborts may quote an entry.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        trio.run(serve, msgspec.json.decode(sys.argv[1], type=ChildSetup), socket.socket(fileno=0))
    except Unloadable:
        sys.exit(requests.UNLOADABLE)
