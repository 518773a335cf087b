import pytest

from tests.exchange.files import holders, saved, take, texts
from vestige.api.entries import History
from vestige.api.erasure import Delete
from vestige.api.exchange import UndoImport
from vestige.core.errors import Refused

OLD = "[2027-03-01 09:00] tea\n"
NEW = OLD + "[2027-03-02 09:00] #qzxvkw\n"


async def test_an_undo_takes_only_what_its_import_added_and_leaves_no_word(user, tmp_path, host):
    await take(user, saved(tmp_path / "old.txt", OLD))
    await take(user, saved(tmp_path / "qzxvkw.txt", NEW))
    await user.add("typed since")
    assert (await user.ask(UndoImport())).entries == 1
    assert (await texts(user), holders(host.home, "zxvkw")) == (["tea", "typed since"], [])
    assert (await take(user, tmp_path / "qzxvkw.txt")).added == 1


async def test_undoing_an_import_that_added_nothing_deletes_nothing(user, tmp_path):
    for _ in range(2):
        await take(user, saved(tmp_path / "old.txt", OLD))
    assert [(await user.ask(UndoImport())).entries for _ in range(2)] == [0, 1]
    with pytest.raises(Refused, match="no import"):
        await user.ask(UndoImport())


async def test_a_deleted_entry_comes_back_only_when_asked_and_stays_deleted_after(user, tmp_path):
    await take(user, path := saved(tmp_path / "old.txt", OLD))
    await user.ask(Delete((await user.ask(History()))[0].id))
    for _ in range(2):
        report = await take(user, path)
        assert (report.added, report.deleted, len(report.skipped)) == (0, 1, 1)
        assert (await take(user, path, bring_back=True)).added == 1
        await user.ask(UndoImport())
