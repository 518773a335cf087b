"""What an Obsidian vault or a Logseq graph says of its daily notes: where, named how, from what."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from vestige.exchange.bundle import Bundle, BundleFile, Unreadable
from vestige.exchange.dates import month_number

_PERIODIC = ".obsidian/plugins/periodic-notes/data.json"
_PERIODS = "weekly", "monthly", "quarterly", "yearly", "week", "month", "quarter", "year"
_LOGSEQ = "logseq/config.edn"
# Moment's tokens, which Obsidian uses, and the few of Java's that Logseq's formats have.
_FORMAT_TOKEN = re.compile(r"\[[^\]]*\]|'[^']*'|Do|do|([A-Za-z])\1*|.")
_FIELDS = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d\d)",
    "MMMM": r"(?P<month>[^\W\d_]+\.?)",
    "MMM": r"(?P<month>[^\W\d_]+\.?)",
    "MM": r"(?P<month>\d\d)",
    "M": r"(?P<month>\d\d?)",
    "DD": r"(?P<day>\d\d)",
    "D": r"(?P<day>\d\d?)",
    "Do": r"(?P<day>\d\d?)\D{0,3}?",
}
_JAVA = {"yyyy": "YYYY", "yy": "YY", "dd": "DD", "d": "D", "do": "Do"}


class DailyNotes(Struct, frozen=True):
    """One setting for daily notes. Paths are from the top of the vault, and may be empty."""

    folder: str = ""
    format: str = ""
    template: str = ""

    def date_of(self, path: str) -> dt.date | None:
        """Return the day that a note's path, less its extension, has in this format, or None."""
        pattern = _format_pattern(self.format or "YYYY-MM-DD")
        # Obsidian finds a note that was moved out of its month's folder too.
        match = pattern.search(path) or _format_pattern(self.format.split("/")[-1]).search(path)
        if not match:
            return None
        fields = {name.rstrip("_"): value for name, value in match.groupdict().items()}
        with suppress(KeyError, ValueError):
            month = month_number(fields["month"]) or int(fields["month"])
            year = int(fields["year"]) + 2000 * (len(fields["year"]) == 2)
            return dt.date(year, month, int(fields["day"]))
        return None


class Vault(Struct, frozen=True):
    """A vault's settings."""

    daily: list[DailyNotes] = []
    other_folders: list[str] = []  # of weekly and monthly notes
    template_folders: list[str] = []
    templates: list[str] = []  # the texts of those for daily notes
    logseq: bool = False


def read_vault(bundle: Bundle, root: str) -> Vault:
    """Read the settings of the vault at `root`, a folder of the bundle or one such as "../"."""

    def text(name: str) -> str:
        file = bundle.settings.get(root + name) or bundle.files.get(root + name)
        if root.startswith("../") and (path := bundle.root.joinpath(root, name)):
            file = BundleFile(bundle, name, Path(path)) if Path(path).is_file() else None
        with suppress(Unreadable):
            return file.text() if file else ""
        return ""

    def settings(name: str) -> dict[str, Any]:
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(text(name), type=dict[str, Any])
        return {}

    periodic = settings(_PERIODIC)
    sets = periodic.get("calendarSets")
    sets = [each for each in sets if isinstance(each, dict)] if isinstance(sets, list) else []
    daily = list(_enabled([periodic, *sets], ("daily", "day")))
    if core := settings(".obsidian/daily-notes.json"):
        daily.append(_daily_notes(core))
    paths = (each.template.removesuffix(".md") for each in daily if each.template)
    templates = [text(f"{path}.md") for path in paths if ".." not in path.split("/")]
    folders = (
        _path(settings(".obsidian/templates.json").get("folder")),
        _path(settings(".obsidian/plugins/templater-obsidian/data.json").get("templates_folder")),
    )
    if config := re.sub(r"(?<![^\s{\[]);.*", "", text(_LOGSEQ)):
        daily.append(_logseq_journals(config))
        templates += _logseq_templates(bundle, root, _edn_string(config, "journals"))
    others = (each.folder for each in _enabled([periodic, *sets], _PERIODS))
    return Vault(daily, [*filter(None, others)], [*filter(None, folders)], templates, bool(config))


def vault_above(bundle: Bundle) -> str | None:
    """Return the way up, such as "../", to a vault that the imported folder or note is inside."""
    folder = Path(bundle.root)
    for steps, above in enumerate((folder, *folder.parents[:4])):
        with suppress(OSError):
            if (above / ".obsidian").is_dir() or (above / _LOGSEQ).is_file():
                return "../" * steps or f"../{folder.name}/"
    return None


def _enabled(sets: list[dict[str, Any]], periods: tuple[str, ...]) -> Iterator[DailyNotes]:
    """Yield the Periodic Notes plugin's settings for these periods, where they are switched on."""
    for each in (settings.get(period) for settings in sets for period in periods):
        if isinstance(each, dict) and each.get("enabled"):
            yield _daily_notes(each)


def _daily_notes(settings: dict[str, Any]) -> DailyNotes:
    """Read the folder, name format and template of daily notes from a vault's settings."""
    template = settings.get("template") or settings.get("templatePath")
    return DailyNotes(_path(settings.get("folder")), _path(settings.get("format")), _path(template))


def _path(setting: object) -> str:
    """Return a setting as a path with no outer slashes, or "" if it isn't text."""
    return setting.strip().strip("/")[:200] if isinstance(setting, str) else ""


def _logseq_journals(config: str) -> DailyNotes:
    """Return a graph's setting for journals, with the format in Moment's tokens."""
    java = _edn_string(config, "journal/file-name-format") or "yyyy_MM_dd"
    moment = _FORMAT_TOKEN.sub(lambda token: _JAVA.get(token[0], token[0]), java)
    return DailyNotes(_edn_string(config, "journals-directory") or "journals", moment)


def _edn_string(config: str, key: str) -> str:
    """Return a key's string in Logseq's EDN configuration as a path, or "" if absent."""
    found = re.search(rf':{key}\s+"([^"]*)"', config)
    return _path(found and found[1])


def _logseq_templates(bundle: Bundle, root: str, name: str) -> Iterator[str]:
    """Yield the block, with those under it, that any page marks as the template of this name."""
    block = rf"(?m)^(?:([ \t]*)- .*\n)?(?:(?=.*::).*\n){{0,20}}.*template:: *{re.escape(name)} *\n"
    marked = re.compile(rf"{block}(?:(?(1)\1[ \t]|).*\n?)*", re.IGNORECASE)
    for file in bundle.files.values() if name else ():
        page = file.name.startswith(root) and not file.name.startswith(f"{root}logseq/")
        with suppress(Unreadable):
            if page and file.suffix == ".md" and b"template::" in file.content:
                yield from (found[0] for found in marked.finditer(file.text()))


@cache
def _format_pattern(format_: str) -> re.Pattern[str]:
    """Turn a date format into a pattern for the end of a path. Weekdays and such match anything.

    A field that comes again, as the year does in YYYY/YYYY-MM-DD, has underscores after its name.
    """
    pattern = ""
    for token in (found[0] for found in _FORMAT_TOKEN.finditer(format_)):
        if token in _FIELDS:
            pattern += _FIELDS[token].replace(">", "_" * pattern.count("?P<") + ">", 1)
        elif token[0] in "dEegGwWQHhmsaA":
            pattern += "" if pattern.endswith("{1,14}?") else "[^/]{1,14}?"
        else:
            pattern += re.escape(token[1:-1] if len(token) > 1 and token[0] in "['" else token)
    return re.compile(f"(?:^|/){pattern}$")
