import json
from contextlib import asynccontextmanager
from typing import get_args

import msgspec
import pytest
import trio

from tests.scripted import Clock, ScriptedMicrophone, ScriptedProfile
from vestige.api.captures import AddText
from vestige.api.exchange import Import
from vestige.api.patterns import ListPatterns
from vestige.api.waiting import AwaitReading
from vestige.device.host import Host
from vestige.engine import Duty, open_engine


def over_the_wire(value, kind):
    return msgspec.json.decode(msgspec.json.encode(value), type=kind)


class User:
    """Uses an engine as another process would: every call and answer is serialised on its way."""

    def __init__(self, engine, host):
        self.engine = engine
        self.host = host

    async def ask(self, call):
        [answer_type] = get_args(type(call).__orig_bases__[0])
        with trio.fail_after(60):
            answer = await self.engine.ask(over_the_wire(call, type(call)))
        return over_the_wire(answer, answer_type)

    async def add(self, text, at=None, persona=None):
        entry = await self.ask(AddText(text, at, persona))
        return await self.ask(AwaitReading(entry.id))

    async def bring_in(self, *lines):
        path = self.host.home.parent / "import.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return await self.ask(Import(str(path)))

    async def patterns(self, everything=False):
        return {s.pattern.title: s.pattern for s in await self.ask(ListPatterns(everything))}

    async def until(self, kind, events):
        with trio.fail_after(60):
            async for event in events:
                if isinstance(event, kind):
                    return over_the_wire(event, kind)
        return None


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def model():
    return ScriptedProfile()


@pytest.fixture
def microphone():
    return ScriptedMicrophone()


@pytest.fixture
def host(tmp_path, microphone, clock):
    return Host(tmp_path / "home", tmp_path / "models", microphone, clock)


@pytest.fixture
def start(host, model):
    @asynccontextmanager
    async def start(duty=Duty.EVERYTHING):
        async with open_engine(host, duty, model) as engine:
            yield User(engine, host)

    return start


@pytest.fixture
async def user(start):
    async with start() as user:
        yield user
