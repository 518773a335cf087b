"""One tag: renaming it, and merging others into it."""

from collections.abc import Sequence
from functools import partial

from vestige.api.entries import History
from vestige.api.events import EntriesDeleted
from vestige.api.tags import MergeTags
from vestige.core.tags.suggestions import TagCount, tags_matching
from vestige.ui import theme
from vestige.ui.screen import Screen, content
from vestige.ui.screens.entries.history import HistoryScreen
from vestige.ui.screens.tags.define import DefineTagScreen, offer_undo
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Chip, Chips, LinkRow, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say

OFFERED = 12


class TagScreen(Screen):
    """A form for a tag's name, and for picking other tags to merge into it."""

    def __init__(self, shell: Shell, tag: TagCount, every: Sequence[TagCount]) -> None:
        super().__init__(shell)
        self._tag, self._others = tag, [other for other in every if other != tag]
        self._chosen: list[TagCount] = []
        self._name, self._find = TextField(tag.shown), TextField(hint=say("tags.app.find"))
        self._find.fbind("text", lambda *_: self._offer())
        self._chips = Chips()
        self._offer()
        to_entries = LinkRow(
            self.opening(HistoryScreen, History(tag=tag.name)),
            Text(say("tags.app.entries", entries=amount(tag.count, "entry"))),
        )
        to_words = LinkRow(
            self.opening(DefineTagScreen, "", tag.shown), Text(say("tags.app.add_words"))
        )
        merging = Column(boxed(self._find, say("tags.app.others")), self._chips, gap=theme.GAP)
        self.scroll = Scroll(
            content(
                boxed(self._name, say("tags.app.name")),
                Column(to_entries, to_words),
                merging if self._others else None,
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("tags.app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("tags.app.one"), button), self.scroll])

    def forget(self, deleted: EntriesDeleted) -> None:
        """Close the screen, since a tag on it may have been only the deleted entry's."""
        self.shell.close(self)

    def _offer(self) -> None:
        """Draw a chip for the commonest tags that match the typing, and for each chosen one."""
        offered = tags_matching(self._others, self._find.text)[:OFFERED]
        self._chips.hold(
            Chip(other.shown, partial(self._toggle, other), other in self._chosen)
            for other in dict.fromkeys([*offered, *self._chosen])
        )

    def _toggle(self, other: TagCount) -> None:
        """Choose a tag to merge, or unchoose it."""
        (self._chosen.remove if other in self._chosen else self._chosen.append)(other)
        self._offer()

    async def _save(self) -> None:
        """Rename and merge as one change, if there is any, and close the screen."""
        renamed = [self._tag] if self._name.text.strip() != self._tag.shown else []
        if replaced := tuple(tag.shown for tag in (*renamed, *self._chosen)):
            change = await self.ask(MergeTags(self._name.text, replaced))
        self.shell.close(self)
        if replaced:
            offer_undo(self.shell, change)
