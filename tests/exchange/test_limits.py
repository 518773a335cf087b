import os
import signal
import sys

from msgspec.structs import replace

from tests.cli.conftest import Vestige
from tests.exchange.files import saved, take, texts
from vestige.api.captures import AddText
from vestige.api.exchange import Export
from vestige.core.entries import MAX_CHARACTERS
from vestige.core.imports import MAX_SKIPPED, MAX_SKIPPED_CHARACTERS
from vestige.engine import Duty
from vestige.store import entries
from vestige.store.database import open_store

TEA = '{"text": "tea", "at": "2026-01-01"}\n'


async def test_an_entry_that_speech_took_past_the_limit_restores(start, host, elsewhere, tmp_path):
    text = "tea " * (MAX_CHARACTERS // 4) + "and what was said"
    async with start(Duty.NONE) as user:
        entry = await user.ask(AddText("tea"))
        async with open_store(host.home) as store:
            await store.write(entries.save, [replace(entry, text=text)])
        await user.ask(Export(str(tmp_path / "a.zip")))
    async with elsewhere() as other:
        assert (await take(other, tmp_path / "a.zip")).skipped == ()
        assert await texts(other) == [text]


async def test_every_skipped_line_is_counted_and_only_the_first_are_listed(user, tmp_path):
    long_reason = TEA.replace("2026-01-01", "x" * 10_000)
    lines = long_reason + "x\n" * (MAX_SKIPPED + 6) + TEA
    report = await take(user, saved(tmp_path / "a.jsonl", lines))
    assert (report.added, len(report.skipped), report.more_skipped) == (1, MAX_SKIPPED, 7)
    assert len(report.skipped[0].why) <= MAX_SKIPPED_CHARACTERS


def test_an_interrupted_import_says_to_run_it_again(tmp_path):
    vestige = Vestige(tmp_path / "home", tmp_path / "models")
    path = saved(tmp_path / "a.jsonl", TEA)
    ctrl_c = f"""
import os
from vestige.store.transfer import imports
add = imports.add
async def interrupted(*given):
    os.kill(os.getpid(), {int(signal.SIGINT)})
    return await add(*given)
imports.add = interrupted
"""
    hook = saved(tmp_path / "hook/sitecustomize.py", ctrl_c).parent
    vestige.environment["PYTHONPATH"] = os.pathsep.join([str(hook), *sys.path])
    said = vestige.refuses("import", path, "--no-read")
    assert ("Run the same import again" in said, "catch-up" in said) == (True, False)
