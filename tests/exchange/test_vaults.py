import pytest

from tests.exchange.files import diary, folder, speech, take, texts, zipped
from vestige.core.imports import DateOrder

TEMPLATE = """---
created: {{date}}
---
# {{date:dddd, MMMM Do}}
<< [[{{yesterday}}]] | [[{{tomorrow}}]] >>
Made on <% tp.date.now() %>
## What keeps going round in your head?
-
Mood: <% tp.file.cursor() %>
- [ ] stretch
```tasks
not done
```
"""
UNTOUCHED = """---
created: 2024-10-07
---
# Monday, October 7th
<< [[2024-10-06]] | [[2024-10-08]] >>
Made on 2024-10-07
## What keeps going round in your head?
-
Mood:
- [ ] stretch
```tasks
not done
```
"""
FILLED = UNTOUCHED.replace("-\nMood:\n- [ ]", "- the boiler\nMood: flat\n- [x]")


@pytest.mark.parametrize(
    "settings",
    [
        {".obsidian/daily-notes.json": {"folder": "Days/", "template": "Meta/Day"}},
        {
            ".obsidian/plugins/periodic-notes/data.json": {
                "daily": {"enabled": True, "folder": "Days", "template": "Meta/Day.md"}
            }
        },
        {
            ".obsidian/plugins/periodic-notes/data.json": {
                "calendarSets": [
                    {"day": {"enabled": True, "folder": "Days", "templatePath": "Meta/Day.md"}}
                ]
            }
        },
    ],
)
async def test_only_what_was_written_in_the_daily_notes_comes_in(user, tmp_path, settings):
    files = settings | {
        "Meta/Day.md": TEMPLATE,
        "Days/2024-10-07.md": UNTOUCHED,
        "Days/2024-10-08.md": FILLED,
        "Days/2024-10-08.sync-conflict-20241009-101500-ABCDEFG.md": "the boil",
        "Days/2024-10-08 (conflicted copy 2024-10-09).md": "the bo",
        "Days/2024-W41.md": "---\ncreated: 2024-10-07\n---\nthe week",
        "Meetings/2024-10-08.md": "minutes",
        "Recipes/Dal.md": "---\ncreated: 2024-10-01\n---\nRinse the lentils.",
        "Files/chat.txt": "[2024-10-08 10:15] Ines: on my way",
        "Files/20241008_101500.wav": speech("someone else"),
    }
    path = zipped(tmp_path / "v.zip", {f"Vault/{name}": text for name, text in files.items()})
    report = await take(user, path)
    assert await diary(user) == [("2024-10-08", "- the boiler\nMood: flat\n- [x] stretch")]
    assert (len(report.skipped), report.other_notes, report.recordings) == (7, 3, 0)
    assert (await take(user, path, all_notes=True)).added == 3


async def test_a_folder_inside_a_vault_is_read_by_the_vaults_settings(user, tmp_path):
    settings = {"folder": "Days", "format": "DD-MM-YYYY", "template": "Day"}
    files = {"Day.md": TEMPLATE, "Old/07-10-2024.md": UNTOUCHED, "Old/08-10-2024.md": "Rain."}
    vault = folder(tmp_path / "v", files | {".obsidian/daily-notes.json": settings})
    await take(user, vault / "Old")
    assert await diary(user) == [("2024-10-08", "Rain.")]


async def test_a_vault_with_no_settings_gives_only_notes_that_look_like_days(user, tmp_path):
    files = {
        ".obsidian/app.json": "{}",
        "2024-10-07.md": "one",
        "Dal.md": "---\ncreated: 2024-10-01\n---\nRinse the lentils.",
        "Journal/Ferry.md": "---\ncreated: 2024-10-08\n---\ntwo",
        "Journal/Read.md": "---\ncreated: 2024-10-08\nsource: https://example.org\n---\nclipped",
        "Work/Launch 2024-10-09.md": "agenda",
    }
    await take(user, folder(tmp_path / "v", files))
    assert await texts(user) == ["one", "two"]


async def test_notes_that_share_one_unfilled_text_are_a_lost_template(user, tmp_path):
    prompts = "## Evening\nWhat went wrong?\n- \nWhat will you try?\n- "
    files = {f"2024-10-0{n}.md": prompts for n in (1, 2, 3)}
    files |= {f"2024-10-1{n}.md": "## Meds\nTaken." for n in (1, 2, 3)}
    await take(user, folder(tmp_path / "n", files | {"2024-10-04.md": f"{prompts}less coffee"}))
    assert await texts(user) == [*["## Meds\nTaken."] * 3, "- less coffee"]


async def test_a_logseq_graph_gives_its_journals_without_bookkeeping(user, tmp_path):
    config = """{;; :journals-directory "no"
     :journals-directory "days" :journal/file-name-format "dd-MM-yyyy"
     :default-templates {:journals "day"}}"""
    files = {
        "logseq/config.edn": config,
        "logseq/bak/days/07-10-2024/2024-11-01T08_15_02.120Z.Desktop.md": "- Rang the",
        "pages/templates.md": "- Day\n  template:: day\n\t- One good thing?\n- Rang the vet",
        "days/07-10-2024.md": "- One good thing?\n- Rang the vet\n  collapsed:: true\n"
        "  mood:: low\n  :LOGBOOK:\n  CLOCK: [2024-10-07 Mon 09:00]\n  :END:\n- {{query (todo)}}",
        "days/08-10-2024.org": "#+title: 8th\n* Saw [[https://example.org][the flat]]\n"
        ":PROPERTIES:\n:id: 67c5\n:END:\n** Damp.",
        "days/09-10-2024.md": "- One good thing?\n-",
        "assets/talk_1728300000000_0.wav": speech("a podcast"),
    }
    report = await take(user, folder(tmp_path / "graph", files))
    assert await diary(user) == [
        ("2024-10-07", "- Rang the vet\n  mood:: low"),
        ("2024-10-08", "- Saw the flat\n\t- Damp."),
    ]
    assert report.recordings == 0


@pytest.mark.parametrize(
    "note",
    [
        "---\nRain all day.\n\n---\nBed early.",
        "---\nNote to self: ring the vet before noon.\n---\nBed early.",
        "---\n# Morning\n---\nBed early.",
        "Phone at 90%% by nine.\nThen the train.\nDown to 4%% now.",
        "- 3:15 is when I gave up",
        "- 09:00-10:30 dentist\n- 7:30 hours of sleep",
        "[[Ines]] -> [[Ola]]",
        "```\n10:15 error\n```",
    ],
)
async def test_what_only_looks_like_markup_is_kept(user, tmp_path, note):
    await take(user, folder(tmp_path / "n", {"2024-10-07.md": note}))
    assert await diary(user) == [("2024-10-07", note.replace("[[", "").replace("]]", ""))]


@pytest.mark.parametrize(
    ("name", "front_matter", "when"),
    [
        ("2024/10/07.txt", "", "2024-10-07"),
        ("2024/10-October/07 Monday.md", "", "2024-10-07"),
        ("2024/10/10-07.md", "", "2024-10-07"),
        ("2024/10/07-10.md", "", "2024-10-07"),
        ("2024-10/07.md", "created: 2024-10-08T07:00", "2024-10-07"),
        ("2024/10/07/walk.md", "", "2024-10-07"),
        ("2024-10-07/index.md", "", "2024-10-07"),
        ("2024/10/07/walk.md", "date: '[[2024-10-09]]'", "2024-10-09"),
        ("Copy 2024-10-07/walk.md", "", None),
        ("2024/10/10 things to do.md", "", None),
        ("...and so on.md", "Created At: Monday, October 7th 2024, 9:40 pm", "2024-10-07T21:40"),
        ("2024-10-07.md", "title: {{title}}\ntime: '21:40'", "2024-10-07T21:40"),
        ("walk.md", "date: 2024-10-07T00:00:00.000Z", "2024-10-07"),
        ("2024-10-07 0210.md", "", "2024-10-07T02:10"),
        ("07-10-2024.md", "created: 2024-10-07 08:00", "2024-10-07T08:00"),
        ("07-10-2024.md", "created: 2024-10-08 08:00", None),
    ],
)
async def test_a_note_is_dated_only_by_what_says_so(user, tmp_path, name, front_matter, when):
    note = f"---\n{front_matter}\n---\nRain." if front_matter else "Rain."
    await take(user, folder(tmp_path / "n", {name: note}))
    assert [at[:16] for at, _ in await diary(user)] == ([when] if when else [])


async def test_ambiguous_names_wait_for_the_users_word(user, tmp_path):
    notes = folder(tmp_path / "n", {"07-10-2024.md": "Rain."})
    assert (await take(user, notes)).ambiguous == 1
    await take(user, notes, date_order=DateOrder.MONTH)
    assert await diary(user) == [("2024-07-10", "Rain.")]


async def test_times_in_bullets_and_headings_make_timed_entries(user, tmp_path):
    note = (
        "Grey day.\n- **02:10** Still up.\n\t- Tabs everywhere.\n- buy milk\n"
        "## 9:30 PM - Evening\nBetter.\n### Food\nSoup.\n## Links\nNone."
    )
    await take(user, folder(tmp_path / "n", {"2024-10-07.md": note}))
    assert sorted((at[:16], text) for at, text in await diary(user)) == [
        ("2024-10-07", "Grey day.\n- buy milk\n## Links\nNone."),
        ("2024-10-07T02:10", "Still up.\n- Tabs everywhere."),
        ("2024-10-07T21:30", "Evening\nBetter.\n### Food\nSoup."),
    ]
