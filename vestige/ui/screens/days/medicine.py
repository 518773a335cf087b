"""Choosing the one medicine that "my meds" means, and that findings are about."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.api.days import ChooseMedicine, GetMedicines
from vestige.core.days.medicine import Medicines, medicine_words
from vestige.ui import theme
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Option
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Row
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, say

MOST_NAMES = 12


class MedicineScreen(Page[Medicines]):
    """Lists the medicines that the entries name, and takes one that they don't."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar.hold([self.back_bar(_say("title"))])

    async def fetch(self) -> Medicines:
        """Load the medicines, and the user's choice."""
        return await self.ask(GetMedicines())

    def draw(self, medicines: Medicines) -> Iterator[Widget]:
        """Yield an option for each medicine, and a field for another."""

        def option(name: str | None, title: str, about: str) -> Widget:
            choose = self.task_action(self.ask, ChooseMedicine(name))
            return Option(title, about, choose, medicines.chosen == name)

        async def choose_typed() -> None:
            await self.ask(ChooseMedicine(field.text))

        yield Text(_say("about"), theme.ASIDE)
        commonest = next(iter(medicines.named), None)
        yield option(None, _say("most"), medicine_words(commonest) if commonest else _say("none"))
        names = [*list(medicines.named)[:MOST_NAMES], *filter(None, [medicines.chosen])]
        for name in dict.fromkeys(names):
            days = amount(medicines.named.get(name, 0), "day")
            yield option(name, medicine_words(name), _say("named", days=days))
        field, typed = TextField(hint=_say("hint")), self.task_action(choose_typed)
        field.bind(on_text_validate=lambda _: typed())
        yield overline(_say("another"))
        yield Row(boxed(field), Button(_say("use"), typed), gap=12)


def _say(key: str, **slots: object) -> str:
    """Return a line of this screen's wording, with its blanks filled."""
    return say(f"app_days.medicine.{key}", **slots)
