import json

import pytest

AWKWARD = "No, I meant C:\\new\rand\nthen \x1b[31m[b]red"


@pytest.fixture
def vestige(modelless):
    texts = ("I'll do the map tomorrow", "I'll do the bins tomorrow", "I'll do the tax tomorrow")
    lines = [
        {"id": f"e{day}{hour}", "text": text if hour == 10 else "Tea", "label": label}
        | {"at": f"2021-03-{day}T{hour}:00", "tags": ["standup"]}
        for day, text in zip((10, 17, 18), texts, strict=True)
        for hour, label in ((10, "deep-space"), (15, "crashed"))
    ]
    modelless.bring_in([*lines, {"id": "odd", "text": AWKWARD, "at": "2021-03-19"}], "--no-read")
    return modelless


def test_each_count_has_a_view_and_trouble_states_its_coverage(vestige):
    assert "Crashed · standup\n  ▄█  1 → 2 · 3 entries" in vestige.shows(
        "count", "activities", "--trend"
    )
    assert "I'll do the <*> tomorrow" in vestige.shows("count", "Phrases")
    assert "Deep Space → Crashed\n  3 days · e1810 e1815" in vestige.shows("count", "sequences")
    shown = vestige.shows("count", "corrections")
    assert "0.8: corrects an earlier entry · see e1815" in shown and "\x1b" not in shown
    status, out, err = vestige.run("count", "trouble", "--json")
    assert status == 0 and "Of 7 entries, left out: 1 with no label." in err
    assert json.loads(out) == [
        {"label": "crashed", "tag": "standup", "count": 3, "days": 3}
        | {"entries": ["e1815", "e1715", "e1015"], "coverage": {"entries": 7, "unlabelled": 1}}
    ]


def test_a_script_can_run_the_review_loop(vestige):
    lines = vestige.shows("count", "corrections", "--pending", "--robot").splitlines()
    assert {"result_0_id=odd", "result_0_label=", 'result_0_reasons=["corrects"]'} < set(lines)
    assert r"result_0_text=No, I meant C:\\new\rand\nthen \x1b[31m[b]red" in lines
    around = vestige.json("context", "e1815", "--before", 2)
    assert [(e["offset"], e["id"]) for e in around] == [
        (-2, "e1715"),
        (-1, "e1810"),
        (0, "e1815"),
        (1, "odd"),
    ]
    made = vestige.json("annotate", "od", "--kind", "Review", "--label", "fine")
    assert made == [{"id": "odd", "kind": "review", "label": "fine"}]
    assert "review: fine" in vestige.shows("context", "odd")
    assert "review: fine" in vestige.shows("count", "corrections")
    status, out, err = vestige.run("count", "corrections", "--pending", "--json")
    assert (status, out) == (0, "[]\n") and "No reading is in doubt." in err
    assert "More than one id" in vestige.refuses("annotate", "e1", "--kind", "k", "--label", "l")


@pytest.mark.parametrize(
    ("words", "status", "why"),
    [
        ("phrases --trend", 2, "--trend is for activities and trouble, not phrases."),
        ("trouble --json --robot", 2, "not both"),
        ("corrections --min-confidence nan", 2, "from 0 to 1"),
        ("trouble --since soon", 1, "isn't a date"),
        ("sequences", 0, "No entries yet"),
    ],
)
def test_a_bad_option_or_an_empty_result_is_told_on_stderr(modelless, words, status, why):
    ended, out, err = modelless.run("count", *words.split())
    assert (ended, out) == (status, "") and why in err
