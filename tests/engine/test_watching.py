"""An app's engine hears of what the command line does."""

from tests.engine.conftest import User
from vestige.actors import watcher
from vestige.api.entries import Edit
from vestige.api.erasure import Delete
from vestige.api.events import ChangedElsewhere, EntriesDeleted
from vestige.api.upkeep import GetSettings
from vestige.engine import Duty, open_engine


async def test_another_engines_changes_are_announced(start, host, model, monkeypatch):
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 0.01)
    async with start() as user:
        gone, kept = await user.add("tea"), await user.add("toast")
    async with open_engine(host, Duty.NONE, model, watch=True) as engine, start(Duty.NONE) as other:
        app = User(engine, host)
        await app.ask(GetSettings())  # by when the watcher has had its first look
        with engine.events() as events:
            await other.ask(Edit(kept.id, at="2026-01-01"))
            await app.until(ChangedElsewhere, events)
            await other.ask(Delete(gone.id))
            assert (await app.until(EntriesDeleted, events)).entries == (gone.id,)
