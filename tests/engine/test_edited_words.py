"""What an edit takes out is as gone as a deleted entry."""

from tests.engine.test_erasure import live_a_little, traces
from vestige.api.doctor import BackUp
from vestige.api.entries import Edit
from vestige.api.search import Search


async def test_words_edited_out_are_in_no_file_and_no_new_backup(user, clock, host):
    secrets = await live_a_little(user, clock)
    await user.ask(BackUp())
    for entry in secrets:
        await user.ask(Edit(entry.id, text="a walk"))
    assert traces(host) == set()
    await user.ask(BackUp())
    assert traces(host) == set()
    assert len((await user.ask(Search("walk"))).found) == 4


async def test_an_edit_leaves_what_a_recovery_set_aside(user, host):
    entry = await user.add("a wlak")
    (aside := host.home / "damaged-2027-01-01-abcdef").mkdir()
    (aside / "vestige.db").write_text("entries that were never recovered")
    await user.ask(Edit(entry.id, text="a walk"))
    assert (aside / "vestige.db").exists()
