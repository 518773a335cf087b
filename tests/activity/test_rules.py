import pytest

from vestige.core.errors import Refused
from vestige.features.activity.rules.backtracking import BoundedPattern
from vestige.features.activity.rules.config import ActivityRules, AppCategory, CutParameters
from vestige.features.activity.rules.titles import TitleReader


@pytest.mark.parametrize(
    ("app", "title", "category", "content"),
    [
        ("Code.exe", "● main.rs - atlas - Visual Studio Code", "editor", "main.rs"),
        ("Code", "main.rs — atlas", "editor", "main.rs"),
        ("jetbrains-pycharm", "atlas – views.py", "editor", "views.py"),
        ("gnome-terminal-server", "me@desk: ~/atlas", "terminal", "~/atlas"),
        (
            "Google Chrome",
            "(3) Sorting - Stack Overflow - Google Chrome",
            "browser",
            "Stack Overflow",
        ),
        ("msedge.exe", "Tea - Wikipedia - Work - Microsoft\u200b Edge", "browser", "Wikipedia"),
        ("msedge.exe", "Tea - MDN and 3 more pages - Sam - Microsoft Edge", "browser", "MDN"),
        ("Google Chrome", "Cats - YouTube - Audio playing - Google Chrome", "browser", "YouTube"),
        ("firefox", "Budget - Google Docs — Mozilla Firefox", "documents", "Budget"),
        ("chrome.exe", "Meet - abc-defg-hij - Google Chrome", "meeting", "Meet - abc-defg-hij"),
        ("firefox", "Inbox (4) - me@example.org - Gmail — Mozilla Firefox", "mail", "Gmail"),
        ("Slack", "! releases (Channel) - Studio - 2 new items - Slack", "chat", "releases"),
        ("Slack", "Huddle: #design - Studio - Slack", "meeting", "Huddle: #design - Studio"),
        ("Discord", "#art | Makers - Discord", "chat", "#art"),
        ("ms-teams.exe", "Chat | Support | Microsoft Teams", "chat", "Support"),
        ("ms-teams.exe", "Weekly review | Microsoft Teams", "meeting", "Weekly review"),
        ("Figma", "Logo – Figma", "design", "Logo"),
        ("Photoshop.exe", "cover.psd @ 50% (RGB/8)", "design", "cover.psd"),
        ("VirtualBoxVM", "Debian [Running] - Oracle VM VirtualBox", "container", "Debian"),
        ("Calculator", "", "other", "Calculator"),
    ],
)
def test_a_title_gives_its_document_site_or_channel(app, title, category, content):
    window = TitleReader(ActivityRules()).read(app, title)
    assert (window.category, window.content) == (category, content)


def test_the_users_rules_come_before_those_built_in():
    reader = TitleReader(
        ActivityRules("""
            [apps]
            design = ["kicad"]
            [[Titles]]
            app = "firefox"
            pattern = 'Claim (?P<content>\\d+)'
            work = "Forms"
        """)
    )
    assert reader.read("KiCad", "board").work == "designing"
    window = reader.read("firefox", "Claim 12 - Portal — Mozilla Firefox")
    assert (window.content, window.work) == ("12", "forms")


def test_parameters_cascade_and_only_what_is_set_overrides():
    rules = ActivityRules("""
        [parameters]
        low = 0.1
        [mode."Deep focus"]
        high = 0.9
        longest = 500
        fast = 0.2
        [category.editor]
        longest = 400
        fast = 0.3
        [app."Code.exe"]
        fast = 0.4
    """)
    assert rules.parameters((), AppCategory.CHAT, "slack") == CutParameters(low=0.1)
    found = rules.parameters(("Deep Focus",), AppCategory.EDITOR, "code")
    assert found == CutParameters(low=0.1, high=0.9, longest=400, fast=0.4)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("[apps]\neditor = [", "end of document"),
        ("\n[[titles]\n", "line 2"),
        ("[[titles]]\n[[titles]]\npattern = '('", r"titles\[1\].pattern"),
        ("[[titles]]\nwork = 'napping'", r"napping.*titles\[0\].work"),
        ("[title]\napp = 'x'", "unknown field `title`"),
        ("[app.code]\nlongest = 5", r"app.code.*longest"),
        ("[mode.meetings]\nlow = 0.9", "mode.meetings"),
    ],
)
def test_malformed_rules_are_refused_with_the_place(text, place):
    with pytest.raises(Refused, match=place):
        ActivityRules(text)


SLOW = r"^(\w+\s?)+ - Jira$"


@pytest.mark.parametrize("pattern", [SLOW, "(a|a)*b", "(x+x+)+y", ".*.*.*.*.*!", r"(?=(\d+)+!)"])
def test_a_slow_pattern_is_known_and_is_passed_over_where_it_would_hang(pattern):
    rules = ActivityRules(
        f"[apps]\nchat = ['{pattern}']\n[[titles]]\npattern = '{pattern}'\nwork = 'forms'"
    )
    assert rules.slow_place() == "apps.chat[0]"
    for text in ("a" * 200 + "?", "x" * 200 + "?", "1" * 200 + "?"):
        assert TitleReader(rules).read(text, text).work == "other"


def test_a_slow_pattern_still_reads_the_titles_on_which_it_is_quick():
    reader = TitleReader(ActivityRules(f"[[titles]]\npattern = '{SLOW}'\nwork = 'designing'"))
    assert reader.read("firefox", "My board - Jira").work == "designing"


def test_ordinary_patterns_are_not_taken_for_slow():
    built_in = [rule.pattern for rule in ActivityRules().layers[1].titles]
    for pattern in (*built_in, r".*foo.*bar.*", r"(\w+ )+- (?<!x)(a)?(?(2)b)\1", r"(?s:.)(?>\d+)"):
        assert not BoundedPattern(pattern).is_slow(), pattern
