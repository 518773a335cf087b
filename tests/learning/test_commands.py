from tests.cli.conftest import modelless

__all__ = ["modelless"]


def test_corrections_become_a_rule_that_can_be_edited_forgotten_and_restored(modelless):
    lines = [
        {"id": f"e{n}", "text": "\x1b[2J soup brain", "at": f"2026-05-0{n}", "label": "brain-dump"}
        for n in (1, 2, 3)
    ]
    modelless.bring_in(lines)
    hints = [modelless.run("edit", line["id"], "--label", "crashed")[2] for line in lines]
    assert ["settings learning true" in hint for hint in hints] == [True, False, False]
    modelless.shows("settings", "learning", "true")
    shown = modelless.shows("proposals")
    assert "Read it that way from now on?" in shown
    assert "\x1b[2J" not in shown
    [proposal] = modelless.json("proposals")
    assert (proposal["kind"], proposal["entries"]) == ("rule", ["e3", "e2", "e1"])

    short = proposal["id"][:6]
    assert "only a proposal" in modelless.refuses("rules", "forget", short)
    assert "No proposal or rule" in modelless.refuses("proposals", "keep", "zz")
    [kept] = modelless.json("proposals", "edit", short, "--label", "Deep Space")
    assert (kept["state"], kept["label"], kept["edited"]) == ("kept", "deep-space", True)
    modelless.shows("rules", "forget", short)
    assert modelless.json("rules") == []
    assert modelless.json("rules", "restore", short)[0]["state"] == "kept"
    assert modelless.json("ledger", "verify") == [{"ok": True, "records": 8}]
