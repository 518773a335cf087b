"""A sheet of the doctor's page, drawn to scale from the same words and boxes as its PDF."""

from typing import Any

from kivy.core.text import Label
from kivy.graphics import Color, Rectangle

from vestige.core.report.sheets import HEIGHT, WIDTH, Face, Ink, ReportSheet
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block

OVERSAMPLING = 2  # type this small is drawn larger and shrunk, or its widths would be rounded


class Paper(Drawing):
    """One sheet, as wide as its parent allows."""

    def __init__(self, sheet: ReportSheet, width: float) -> None:
        """`width` is about how wide it will be, in pixels."""
        super().__init__(width * HEIGHT / WIDTH)
        self._sheet, self._per_point = sheet, OVERSAMPLING * width / WIDTH
        self._textures: list[Any] = []

    def on_width(self, _: object, width: float) -> None:
        """Keep the sheet's proportions."""
        self.height = round(width * HEIGHT / WIDTH)

    def render_next(self) -> bool:
        """Render one more line of words, and return False once there are none left."""
        if len(self._textures) == len(self._sheet.texts):
            return False
        text = self._sheet.texts[len(self._textures)]
        self._textures.append(_rendered(text.words, text.pen.face, self._pixels(text.pen.size)))
        return True

    def draw(self) -> None:
        """Draw the paper, its boxes and its words."""
        scale = self.width / WIDTH
        block(self.x, self.y, self.width, self.height, (1, 1, 1, 1))
        for box in self._sheet.boxes:
            x, y = self.x + box.x * scale, self.top - (box.y + box.height) * scale
            block(x, y, box.width * scale, box.height * scale, _colour(box.ink))
        for text, label in zip(self._sheet.texts, self._textures, strict=False):
            height = label.texture.height
            shrink = scale * text.pen.size / self._pixels(text.pen.size)
            top = self.top - text.y * scale + label.get_ascent() * shrink
            Color(*_colour(text.pen.ink))
            Rectangle(
                texture=label.texture,
                pos=(self.x + text.x * scale, top - height * shrink),
                size=(text.width * scale, height * shrink),
            )

    def _pixels(self, points: float) -> int:
        """Convert a length in printer's points to whole pixels, at least one."""
        return max(round(points * self._per_point), 1)


def _rendered(words: str, face: Face, pixels: int) -> Any:
    """Return a Kivy label whose texture holds these words."""
    label = Label(text=words, font_name=str(theme.ASSETS / face), font_size=pixels)
    label.refresh()
    label.texture.bind()  # which fills it now, and not in the frame that first shows the sheet
    return label


def _colour(ink: Ink) -> theme.Colour:
    """Convert a report's RGB ink to an opaque Kivy colour."""
    return ink[0] / 255, ink[1] / 255, ink[2] / 255, 1
