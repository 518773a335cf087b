import os
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from vestige import wording
from vestige.ui import theme
from vestige.ui.phrasing import error_message
from vestige.wording import say

INKS = [theme.INK, theme.SOFT, theme.FAINT, theme.MIST, theme.AMBER, theme.ALERT]
INKS += theme.LABELS.values()


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("ground", [theme.NIGHT, theme.SURFACE, theme.RAISED])
def test_every_ink_can_be_read_on_every_ground(ground):
    assert min(contrast(ink, ground) for ink in INKS) >= 4.5


@pytest.mark.parametrize("ground", [theme.NIGHT, theme.SURFACE])
def test_every_ink_can_be_read_on_a_badge_tinted_with_it(ground):
    for ink in INKS:
        tint = [theme.TINT * a + (1 - theme.TINT) * b for a, b in zip(ink, ground, strict=True)]
        assert contrast(ink, tint) >= 4.5


def test_the_font_for_entries_has_accents_other_scripts_and_emoji():
    sample = "café Łódź Việt Привет Ελλάδα 会议太长 會議 ひらがな カタカナ 회의 😀🧠🥲🫠👍🏽❤️👩‍💻"
    have = TTFont(theme.SERIF).getBestCmap()
    assert [unicodedata.name(c) for c in sample if ord(c) not in have] == []


def test_every_icon_is_in_its_font():
    assert set(map(ord, theme.Glyph)) <= set(TTFont(theme.ICONS).getBestCmap())


def test_advice_to_run_a_command_is_left_out_of_the_apps_errors():
    line = say("models.download.offline", host="the hub", name="whisper", profile="compact")
    assert error_message(line) == "Can't reach the hub to download whisper."


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
@pytest.mark.parametrize("words", [[], ["app"]])
def test_with_no_display_the_app_says_so_in_one_line(words, tmp_path):
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in displays}
    environment["VESTIGE_HOME"] = str(tmp_path)
    command = [sys.executable, "-m", "vestige", *words]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [say("app.no_display")]


def test_a_window_that_cannot_open_has_kivys_reason_as_its_cause(tmp_path):
    code = """import vestige.device.crashes as crashes, vestige.ui.launch as launch
crashes.redact_crashes()
with launch._loading_kivy():
    launch._open_window(1)"""
    variables = os.environ | {"SDL_VIDEODRIVER": "none-such", "HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True)
    assert b"DeviceTrouble" in done.stderr
    assert b"none-such" in done.stderr


JARGON = re.compile(r"\b(lens|candidate|(out)?vot(e|ing)|folded|re-?eval|gguf)", re.IGNORECASE)
NOT_FOR_THE_APP = (
    *("app.entry.no_lens",),  # in the Reading section, where the lenses are shown
    *("cli", "patterns.list", "models.unknown", "models.needless_projector"),  # the terminal's
    *("prompts", "briefs"),  # what a model is told
    *("phrases", "tasks", "promises.words"),  # words to look for in entries
)


def lines_under(key, value):
    if key in NOT_FOR_THE_APP or key.endswith(".cli"):
        return
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from lines_under(f"{key}.{name}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from lines_under(key, inner)
    elif isinstance(value, str):
        yield key, re.sub(r"\{.*?\}", "", error_message(value))


def test_outside_the_reading_section_the_app_has_no_jargon():
    pages = [file.stem for file in Path(wording.__file__).parent.glob("*.toml")]
    lines = [line for page in pages for line in lines_under(page, wording.lookup(page))]
    assert len(lines) > 1000
    assert [(key, line) for key, line in lines if JARGON.search(line)] == []
