import pytest

from vestige.api.captures import AddText
from vestige.api.drafts import GetDraft, KeepDraft
from vestige.core.errors import StoreTrouble
from vestige.store.work import queue


async def test_a_draft_goes_when_its_entry_is_saved_and_only_then(user, monkeypatch):
    async def no_room(db, typed):
        raise StoreTrouble("errors.store.full")

    await user.ask(KeepDraft("half a thought"))
    await user.ask(AddText("something else"))
    with monkeypatch.context() as patch:
        patch.setattr(queue, "add", no_room)
        with pytest.raises(StoreTrouble):
            await user.ask(AddText("half a thought", from_draft=True))
    assert await user.ask(GetDraft()) == "half a thought"
    await user.ask(AddText("half a thought", from_draft=True))
    assert await user.ask(GetDraft()) == ""
