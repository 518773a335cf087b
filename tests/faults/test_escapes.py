"""Escape codes in the user's words are shown, not obeyed, by every command that prints them."""

import json
import re

import pytest
from click.testing import CliRunner

from tests.faults.diary import lines_file
from tests.scripted import Clock
from vestige.cli.main import cli
from vestige.device import host

CODES = "\x1b[2J\x1b]0;title\x07\x9b31m\x08\u202e"
SHOWN = r"\x1b[2J"
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def shows(tmp_path, real_models, monkeypatch):
    """Runs a command in this process, and gives all that it printed, none of which is a code."""
    monkeypatch.setattr(host, "local_now", Clock())
    runner = CliRunner(env={"VESTIGE_HOME": str(tmp_path / "home"), "FORCE_COLOR": None})

    def shows(*words, status=0):
        ran = runner.invoke(cli, words, catch_exceptions=False, color=True)
        assert ran.exit_code == status, ran.output
        assert not OBEYED.search(ran.output), words
        return ran.output

    return shows


def first_id(shows, *words):
    return json.loads(shows(*words, "--json").splitlines()[0])[0]["id"]


def test_in_entries_and_all_that_quotes_them(shows, tmp_path):
    text = f"Flat {CODES} on the sofa. I'll ring {CODES} Noor."
    promise = {"quote": f"I'll ring {CODES} Noor", "topic": f"noor{CODES}"}
    fields = {"label": "crashed", "tags": [f"sofa{CODES}"], "commitment": promise}
    shows("import", lines_file(tmp_path, [text] * 12, id=None, **fields))
    entry = first_id(shows, "history")
    quoting = [
        ("add", text),
        ("history",),
        ("show", entry),
        ("search", "sofa"),
        ("context", entry),
        ("edit", entry, "--text", f"So. {text}"),
        ("annotate", entry, "--kind", "review", "--label", CODES + "done"),
        ("patterns", "--all"),
        ("patterns", first_id(shows, "patterns")),
    ]
    assert [words for words in quoting if SHOWN not in shows(*words)] == []
    for kind in ("activities", "trouble", "phrases", "corrections", "sequences"):
        shows("count", kind)
        shows("count", kind, "--robot")
    pattern = first_id(shows, "patterns")
    for words in (("roast",), ("reeval", entry), ("confirm", entry), ("skip", pattern), ("undo",)):
        shows(*words)


def test_in_file_names_and_refusals(shows, tmp_path):
    assert SHOWN in shows("export", str(tmp_path / f"{CODES}.zip"))
    (broken := tmp_path / f"{CODES}.jsonl").write_text(
        "\n".join(json.dumps({"text": "toast", "at": at}) for at in ("2027-01-01", CODES))
    )
    assert SHOWN in shows("import", str(broken), "--no-read")
    assert SHOWN in shows("import", str(tmp_path / CODES), status=1)
    assert SHOWN in shows("show", f"x{CODES}", status=1)


def test_in_proposals_rules_and_the_ledger(shows, tmp_path):
    shows("settings", "learning", "true")
    texts = [f"{opening} soup brain {CODES}" for opening in ("Total", "So much", "Such")]
    shows("import", lines_file(tmp_path, texts, label="brain-dump"))
    for n in range(len(texts)):
        shows("edit", f"e{n}", "--label", "crashed")
    assert SHOWN in shows("proposals")
    shows("proposals", "edit", first_id(shows, "proposals"), "--words", f"soup brain {CODES}")
    assert "soup brain" in shows("rules") and "soup brain" in shows("ledger")


def test_in_activity(shows, tmp_path):
    shows("settings", "activity", "true")
    shows("activity", "consent", "--yes")
    window = {"app": f"{CODES}editor", "title": f"{CODES} notes"}
    seen = {"currentwindow": window, "afkstatus": {"status": "not-afk"}}
    hour = {"timestamp": "2027-03-01T09:00:00+00:00", "duration": 3600}
    buckets = {
        kind: {"id": kind, "type": kind, "hostname": CODES, "events": [hour | {"data": data}]}
        for kind, data in seen.items()
    }
    (path := tmp_path / "activity.json").write_text(json.dumps({"buckets": buckets}))
    shows("activity", "import", str(path))
    shows("import", lines_file(tmp_path, [CODES + "tea"], at="2027-03-01T10:30", label="crashed"))
    assert SHOWN in shows("activity", "timeline")
    assert SHOWN in shows("activity", "stretches")
    for words in (("activity", "modes"), ("activity", "status"), ("show", "e0")):
        shows(*words)
    (path := tmp_path / "rules.toml").write_text("# \x9b2J \u202e\n")
    shows("activity", "rules", str(path))
    assert r"\x9b2J" in shows("activity", "rules")
