"""Measures the page's words and writes its sheets as a PDF, with fpdf2."""

from collections.abc import Iterable
from importlib.resources import files
from typing import cast

from fpdf import FPDF
from fpdf.fonts import TTFFont
from msgspec.structs import replace

from vestige.core.report.sheets import HEIGHT, WIDTH, Face, Pen, ReportSheet
from vestige.wording import say

FONTS = files("vestige") / "ui" / "assets"


class PdfTypesetter:
    """Sets words in the app's fonts. One is loaded only when it is needed: the serif is large."""

    def __init__(self) -> None:
        self._pdf = FPDF(unit="pt", format=(WIDTH, HEIGHT))
        self._pdf.c_margin = 0
        self._pdf.alias_nb_pages("")  # or "{nb}" in the user's words would become a number
        self._pdf.add_page()

    def width(self, words: str, pen: Pen) -> float:
        """Return how wide some words are on one line."""
        self._take(pen)
        return self._pdf.get_string_width(words)

    def lines(self, words: str, pen: Pen, width: float) -> tuple[list[str], Pen]:
        """Break words into lines, and return them with a pen whose font has their characters.

        One that no font has becomes a question mark, or fpdf2 would name it in a log.
        """
        words = " ".join(words.split())
        if not set(map(ord, words)) <= self._take(pen).cmap.keys():
            pen = replace(pen, face=Face.SERIF)
            known = self._take(pen).cmap
            words = "".join(each if ord(each) in known else "?" for each in words)
        lines = self._pdf.multi_cell(width, text=words, align="L", dry_run=True, output="LINES")
        return cast(list[str], lines), pen

    def write(self, sheets: Iterable[ReportSheet]) -> bytes:
        """Return the sheets as a PDF. The typesetter is spent afterwards."""
        pdf = self._pdf
        pdf.set_title(say("report.title"))
        pdf.set_lang("en")
        for number, sheet in enumerate(sheets):
            if number:
                pdf.add_page()
            for box in sheet.boxes:
                pdf.set_fill_color(*box.ink)
                pdf.rect(box.x, box.y, box.width, box.height, "F")
            for text in sheet.texts:
                self._take(text.pen)
                pdf.set_text_color(*text.pen.ink)
                pdf.text(text.x, text.y, text.words)
        return bytes(pdf.output())

    def _take(self, pen: Pen) -> TTFFont:
        """Make a pen's font the current one, and return it."""
        family = pen.face.name.lower()
        if family not in self._pdf.fonts:
            self._pdf.add_font(family, fname=str(FONTS / pen.face))
        self._pdf.set_font(family, size=pen.size)
        return cast(TTFFont, self._pdf.current_font)
