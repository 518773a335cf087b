"""The command line on a machine that has no models and no network."""

import datetime as dt
import subprocess
import sys

import pytest

from tests.twelve_weeks import twelve_weeks
from vestige.demo import CLIP


def crashes(count, text="Flat after standup"):
    days = (dt.date.today() - dt.timedelta(n + 1) for n in range(count))  # noqa: DTZ011
    return [{"text": text, "at": f"{day}T21:00", "label": "crashed"} for day in days]


def test_with_no_network_at_first_run_words_and_audio_are_kept(modelless):
    assert "Saved as" in (line := modelless.refuses("add", "- rang the bank")) and "reach" in line
    assert "audio is saved" in modelless.refuses("add", "--audio", CLIP)
    [entry] = modelless.json("history")
    assert (entry["text"], entry["status"]) == ("- rang the bank", "waiting")
    assert "Audio from" in modelless.shows("doctor")


@pytest.mark.parametrize(
    ("words", "stdin", "cause"),
    [
        (["add", "  "], b"", "empty"),
        (["add", "-"], "é".encode() * 500_000, "100,000"),
        (["add", "-"], b"caf\xe9", "UTF-8"),
        (["add", "tea", "--at", "31/12"], b"", "isn't a date"),
        (["add", "--audio", __file__], b"", "audio"),
        (["import", "nowhere.jsonl"], b"", "nowhere.jsonl"),
        (["history", "--label", "happy"], b"", "isn't a label"),
        (["show", "zzz"], b"", "No entry"),
        (["skip", "zzz"], b"", "No pattern"),
        (["settings", "small_hours", "25:00-26:00"], b"", "span of hours"),
        (["erase"], b"", "--yes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_that_names_the_cause(modelless, words, stdin, cause):
    assert cause in modelless.refuses(*words, stdin=stdin)


def test_wrong_usage_is_status_two_and_no_matches_is_an_empty_list(modelless):
    assert modelless.run("add")[0] == 2
    assert modelless.run("--json", "history")[:2] == (0, "[]\n")


def test_a_pattern_goes_through_its_lifecycle_by_a_prefix_of_its_id(modelless):
    assert modelless.bring_in(crashes(3))["added"] == 3
    [pattern] = modelless.json("patterns")
    assert (pattern["kind"], pattern["key"]) == ("template_recurrence", {"label": "crashed"})
    assert f"Crashed 3 days {pattern['id'][:8]}" in modelless.shows("patterns")
    assert "“Flat after standup”" in modelless.shows("patterns", pattern["id"][:6])
    skipped = modelless.json("skip", pattern["id"][:6])
    assert modelless.json("patterns") == []
    assert modelless.json("drop", pattern["id"][:6])["state"] == "dropped"
    assert modelless.json("undo")["skipped_until"] == skipped["skipped_until"] is not None


def test_an_evening_in_los_angeles_is_dated_that_day(modelless):
    modelless.bring_in([{"text": "tea", "at": "2027-01-05T21:00"}], "--no-read")
    [entry] = modelless.json("history", "--until", "2027-01-05")
    assert [entry[key] for key in ("date", "time", "at", "zone")] == [
        "2027-01-05",
        "21:00",
        "2027-01-05T21:00:00-08:00",
        "America/Los_Angeles",
    ]


def test_escape_codes_and_markup_in_an_entry_are_shown_and_not_obeyed(modelless):
    modelless.bring_in(crashes(3, "[bold]flat[/] \x1b]0;owned\x07 \x9b2J :smile:"))
    entry = modelless.json("history")[0]
    for words in (["history"], ["show", entry["id"]], ["patterns", "--all"], ["search", "flat"]):
        shown = modelless.shows(*words)
        assert r"[bold]flat[/] \x1b]0;owned\x07 \x9b2J :smile:" in shown
        assert not {"\x1b", "\x07", "\x9b"} & set(shown)


def test_delete_asks_first(modelless):
    modelless.bring_in(crashes(1))
    [entry] = modelless.json("history")
    assert "Nothing was deleted" in modelless.refuses("delete", entry["id"], stdin=b"\n")
    assert modelless.json("delete", entry["id"], stdin=b"y\n") == {}
    assert modelless.json("history") == []


def test_a_setting_is_kept(modelless):
    modelless.shows("settings", "small-hours", "off")
    assert modelless.json("settings")["small_hours"] is False


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, vestige.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "trio" in loaded
    assert not loaded & {"numpy", "llama_cpp", "pywhispercpp", "av", "requests", "gguf", "kivy"}


def test_tags_are_defined_merged_and_taken_back_and_a_promise_is_marked(modelless):
    promised = [{"to": "marta", "topic": "deck", "due": "2027-01-07"}]
    line = {"at": "2027-01-05", "label": "crashed", "commitments": promised}
    modelless.bring_in([line | {"text": f"my 1:1 with {n}", "tags": [n]} for n in ("mum", "mom")])
    assert "2 entries" in modelless.shows("tags", "define", "1:1", "1:1", "one-on-one")
    assert "tags merge mom mum" in modelless.run("tags")[2]
    merged = modelless.json("tags", "merge", "mum", "mom")
    assert [(row["tag"], row["count"]) for row in merged] == [("1:1", 2), ("mum", 2)]
    assert len(modelless.json("tags", "undo")) == 3
    assert "No entry has" in modelless.refuses("tags", "rename", "dad", "father")

    [promise] = modelless.json("promises")
    assert (promise["to"], promise["due"], len(promise["entries"])) == ("marta", "2027-01-07", 2)
    assert "Let go on" in modelless.shows("promises", "let-go", promise["id"][:6])
    assert modelless.json("promises") == []
    assert modelless.json("promises", "--all")[0]["state"] == "let-go"


def test_items_are_listed_added_corrected_and_removed_by_number(modelless):
    modelless.bring_in([{"text": "Slept five hours", "at": "2026-01-05T09:00", "label": "crashed"}])
    [entry] = modelless.json("history")
    items = ("items", entry["id"][:8])
    modelless.shows(*items, "add", "sleep", "--quote", "five hours")
    assert "[Sleep 5 h]" in modelless.shows("show", entry["id"])
    listed = modelless.json(*items, "set", "1", "--time", "3pm")
    assert [(item["number"], item.get("time")) for item in listed] == [(1, None), (2, "15:00")]
    assert "no item '3'" in modelless.refuses(*items, "remove", "3")
    modelless.shows(*items, "remove", "2")
    [entry] = modelless.json("history")
    assert (entry["label"], entry["episodes"], entry["facts"][0]["hours"]) == ("brain-dump", [], 5)


def test_report_writes_a_pdf_and_says_which_tags_it_left_out(modelless, tmp_path):
    modelless.bring_in(twelve_weeks(dt.date(2026, 3, 1)), "--no-read")
    status, out, err = modelless.run("report", page := tmp_path / "page.pdf")
    assert (status, page.read_bytes()[:5]) == (0, b"%PDF-")
    assert "1 sheet" in out and "findings about marta" in err
    assert "exists already" in modelless.refuses("report", page)
    status, out, err = modelless.run("report", page, "--force", "--tag", "Marta", "--json")
    assert (status, out, "marta" in err) == (0, "{}\n", False)
