"""The list of tags, with likely merges and the changes that can be taken back."""

from collections.abc import Iterator

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.events import PatternsChanged
from vestige.api.tags import ListTags, MergeTags, TagList, UndoTagChange
from vestige.core.tags.rules import TagRule
from vestige.core.tags.suggestions import LikelyMerge, TagCount, tags_matching
from vestige.ui import theme
from vestige.ui.screen import Page
from vestige.ui.screens.tags.define import DefineTagScreen, offer_undo
from vestige.ui.screens.tags.tag import TagScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Disclosure, Tap, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row, divider, space
from vestige.ui.widgets.notices import empty_state, section
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

AT_A_TIME = 30
MERGES_SUGGESTED = 3


class _TagsState(Struct, frozen=True):
    """The diary's tags, and how much of them the user has asked to see."""

    found: TagList
    typed: str
    limit: int
    changes_open: bool


class TagsScreen(Page[_TagsState]):
    """Every tag with its count, commonest first."""

    refresh_on = (PatternsChanged,)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._limit, self._changes_open = AT_A_TIME, False
        self._find = TextField(hint=say("tags.app.find"))
        self._find.fbind("text", lambda *_: self.refresh_soon())
        new = Button(say("tags.app.define"), self.opening(DefineTagScreen))
        find = Column(boxed(self._find), pad=(theme.MARGIN, 0, theme.MARGIN, theme.GAP))
        self.top_bar.hold([self.back_bar(say("tags.app.title"), new), find])

    async def fetch(self) -> _TagsState:
        """Ask the engine for the tags."""
        found = await self.ask(ListTags())
        return _TagsState(found, self._find.text.strip(), self._limit, self._changes_open)

    def draw(self, state: _TagsState) -> Iterator[Widget | None]:
        """Yield the likely merges, the user's changes and the tags. A search shows only tags."""
        found = state.found
        if found.likely and not state.typed:
            pairs = map(self._likely_row, found.likely[:MERGES_SUGGESTED])
            yield section(say("tags.app.likely"), *pairs)
        if found.rules and not state.typed:
            count = str(len(found.rules))
            yield Disclosure(say("tags.app.changes"), self._toggle, state.changes_open, count)
            yield from map(self._rule_row, reversed(found.rules) if state.changes_open else ())
        matching = tags_matching(found.tags, state.typed)
        if not found.tags:
            yield empty_state(say("tags.app.none"), say("tags.app.none_about"), above=theme.ROOM)
        elif not matching:
            yield Text(say("tags.app.no_match"), theme.ASIDE)
        elif (found.likely or found.rules) and not state.typed:
            yield Column(divider(), overline(say("tags.app.all")), gap=theme.ROOM)
        rows = Column()
        for tag in matching[: state.limit]:
            rows.add_widget(self._tag_row(tag, found))
            yield None  # so that the rows are built over several frames
        yield rows
        if len(matching) > state.limit:
            yield Button(say("app.more"), self._show_more, wide=True)
        yield space(theme.TOUCH)  # so that the last row can be scrolled clear of a toast

    def _tag_row(self, tag: TagCount, found: TagList) -> Widget:
        """Return a tag's row, which opens it."""
        count = Text(f"{tag.count:,}", theme.ASIDE, hug=True)
        return Tap(self.opening(TagScreen, tag, found.tags), Text(tag.shown, theme.QUOTE), count)

    def _likely_row(self, pair: LikelyMerge) -> Widget:
        """Return two tags that look like one, with a button that merges them."""
        both = Text(say("tags.app.pair", tag=pair.tag.shown, into=pair.into.shown), theme.QUOTE)
        merge = Button(say("tags.app.merge"), self.task_action(self._merge, pair), Weight.QUIET)
        return Row(both, merge, gap=theme.GAP)

    def _rule_row(self, rule: TagRule) -> Widget:
        """Return one of the user's changes, with a button that takes it back."""
        undo = self.task_action(self.ask, UndoTagChange(rule.id))
        button = Button(say("tags.app.undo"), undo, Weight.QUIET)
        return Row(Text(rule.told, theme.ASIDE), button, gap=theme.GAP)

    async def _merge(self, pair: LikelyMerge) -> None:
        """Merge a suggested pair of tags, and offer to undo that."""
        offer_undo(self.shell, await self.ask(MergeTags(pair.into.shown, (pair.tag.shown,))))

    def _toggle(self) -> None:
        """Open or close the list of changes made to tags."""
        self._changes_open = not self._changes_open
        self.refresh_soon()

    def _show_more(self) -> None:
        """Lengthen the list of tags, and refresh."""
        self._limit += AT_A_TIME
        self.refresh_soon()
