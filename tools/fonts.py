"""Builds the app's fonts from Debian's packages: `python -m tools.fonts`.

Kivy has no font fallback, so the face for the user's words has everything merged into it.
"""

import io
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageChops, ImageFilter

from tools.environment import ROOT

ASSETS = ROOT / "vestige/ui/assets"
PACKAGES = (
    "fonts-inter",
    "fonts-vollkorn",
    "fonts-wqy-microhei",
    "fonts-symbola",
    "fonts-noto-color-emoji",
    "fonts-material-design-icons-iconfont",
)
ASCENT, DESCENT = 0.96, 0.28  # in ems, and the same in every face so that they can share a line
SPACE = 0.27  # Vollkorn's own is too narrow for light text on a dark screen
SANS = [*range(0x20, 0x180), *range(0x2010, 0x2027), 0x2192]  # as in vestige/ui/widgets/text.py
# The last nine points of the figure 1, from its stem round to its top, and the width that they add.
FLAG = [
    (151, 520), (151, 545), (140, 548), (60, 492), (-18, 452),
    (-40, 478), (-44, 506), (110, 590), (205, 684),
]  # fmt: skip
FLAG_ROOM = 70
# Joiners, variation selectors, skin tones and flag tags: an outline emoji has no use for them.
UNSEEN = [0x200D, 0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400), *range(0xE0020, 0xE0080)]

Outline = tuple[int, Any, int]  # a character, its glyph and its advance


def main() -> None:
    """Download Debian's font packages, and build the app's fonts from them."""
    with TemporaryDirectory() as folder:
        unpacked = Path(folder)
        subprocess.run(["apt-get", "-qq", "download", *PACKAGES], cwd=unpacked, check=True)
        for package in PACKAGES:
            subprocess.run(["dpkg", "-x", *unpacked.glob(f"{package}_*.deb"), folder], check=True)
            notice = unpacked / "usr/share/doc" / package / "copyright"
            shutil.copy(notice, ASSETS / "licences" / f"{package}.txt")
        shutil.copy("/usr/share/common-licenses/Apache-2.0", ASSETS / "licences/Apache-2.0.txt")
        _build(unpacked)


def _build(unpacked: Path) -> None:
    def font(name: str) -> Any:
        return TTFont(next(unpacked.rglob(name)), fontNumber=0, recalcTimestamp=False)

    for name, source in (("sans", "Inter-Regular.otf"), ("strong", "Inter-SemiBold.otf")):
        _save(_only(font(source), SANS), f"Vestige {name.title()}", f"{name}.otf")
        _truetype(TTFont(ASSETS / f"{name}.otf", recalcTimestamp=False)).save(
            ASSETS / f"{name}.ttf"
        )
    font("MaterialIcons-Regular.ttf").save(ASSETS / "icons.ttf")
    words = font("Vollkorn-Regular.ttf")
    _line_up_figures(words)
    _only(words, list(words.getBestCmap()))
    em = words["head"].unitsPerEm
    have: dict[int, str] = dict(words.getBestCmap())
    words["hmtx"][have[ord(" ")]] = round(SPACE * em), 0
    _flag_the_one(words)
    _add(words, have, ((code, TTGlyphPen(None).glyph(), 0) for code in UNSEEN))
    _add(words, have, _scaled(font("wqy-microhei.ttc"), em * 0.9, have))
    _add(words, have, _scaled(font("Symbola_hint.ttf"), em, have))
    _add(words, have, _traced(font("NotoColorEmoji.ttf"), em, have))
    _save(words, "Vestige Words", "words.ttf")


def _line_up_figures(font: Any) -> None:
    """Vollkorn's own figures are old-style, in which "11" reads as a Roman two."""
    table = font["GSUB"].table
    lnum = next(each for each in table.FeatureList.FeatureRecord if each.FeatureTag == "lnum")
    [lookup] = (table.LookupList.Lookup[index] for index in lnum.Feature.LookupListIndex)
    lining = getattr(lookup.SubTable[0], "ExtSubTable", lookup.SubTable[0]).mapping
    for characters in (each.cmap for each in font["cmap"].tables if each.isUnicode()):
        for code in b"0123456789":
            characters[code] = lining.get(characters[code], characters[code])


def _flag_the_one(font: Any) -> None:
    """Give the figure 1 a long, steep flag. With Vollkorn's own, "111" reads as "lll"."""
    glyphs = font["glyf"]
    one = glyphs["one"]
    points = one.coordinates
    points[20:] = FLAG
    points.translate((FLAG_ROOM, 0))
    one.recalcBounds(glyphs)
    font["hmtx"]["one"] = font["hmtx"]["one"][0] + FLAG_ROOM + 15, one.xMin


def _only(font: Any, characters: list[int]) -> Any:
    options = subset.Options(hinting=False, layout_features=["kern", "mark", "mkmk", "ccmp"])
    options.notdef_outline = True
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    return font


def _truetype(font: Any) -> Any:
    """Give a font TrueType outlines, for the PDF: with CFF ones, not every reader can copy text.

    The screens keep CFF, which Kivy spaces more evenly at small sizes.
    """
    glyphs, outlines = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(None)
        glyphs[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        outlines[name] = pen.glyph()
    del font["CFF "]
    builder = FontBuilder(font=font)
    builder.isTTF, font.sfntVersion = True, "\0\1\0\0"
    builder.setupGlyf(outlines)
    builder.setupMaxp()
    return font


def _scaled(font: Any, em: float, have: dict[int, str]) -> Iterator[Outline]:
    glyphs, scale = font.getGlyphSet(), em / font["head"].unitsPerEm
    for code, name in font.getBestCmap().items():
        if code not in have and code > 0xFF:
            recording, pen = DecomposingRecordingPen(glyphs), TTGlyphPen(None)
            glyphs[name].draw(recording)
            recording.replay(TransformPen(pen, (scale, 0, 0, scale, 0, 0)))
            yield code, pen.glyph(), round(glyphs[name].width * scale)


def _traced(font: Any, em: int, have: dict[int, str]) -> Iterator[Outline]:
    """Line drawings of the newer emoji, from the edges in their colour pictures."""
    pictures, side = font["CBDT"].strikeData[0], 64
    dot, floor = em // side, -em // 5
    for code, name in font.getBestCmap().items():
        if code not in have and code > 0xFF and name in pictures:
            picture = Image.open(io.BytesIO(pictures[name].imageData)).convert("RGBA")
            small = picture.resize((side - 4, side - 4)).crop((-2, -2, side - 2, side - 2))
            flat = Image.alpha_composite(Image.new("RGBA", small.size, "black"), small)
            ink = ImageChops.lighter(_edges(flat.convert("L")), _edges(small.getchannel("A")))
            pen = TTGlyphPen(None)
            for run in re.finditer(rb"[\x40-\xff]+", ink.tobytes()):
                row, column = divmod(run.start(), side)
                left, right = column * dot, min(column + len(run[0]), side) * dot
                low = floor + (side - row - 1) * dot
                pen.moveTo((left, low))
                for corner in ((left, low + dot), (right, low + dot), (right, low)):
                    pen.lineTo(corner)
                pen.closePath()
            yield code, pen.glyph(), em


def _edges(band: Image.Image) -> Image.Image:
    return ImageChops.subtract(
        band.filter(ImageFilter.MaxFilter(3)), band.filter(ImageFilter.MinFilter(3))
    )


def _add(font: Any, have: dict[int, str], outlines: Iterator[Outline]) -> None:
    glyphs, order = font["glyf"], list(font.getGlyphOrder())
    for code, glyph, advance in outlines:
        have[code] = name = f"added{code:X}"
        order.append(name)
        glyphs.glyphs[name] = glyph
        glyph.recalcBounds(glyphs)
        font["hmtx"][name] = advance, glyph.xMin
    font.setGlyphOrder(order)
    whole = type(font["cmap"].tables[0]).newSubtable(12)
    whole.platformID, whole.platEncID, whole.language, whole.cmap = 3, 10, 0, have
    font["cmap"].tables = [whole]


def _save(font: Any, family: str, file: str) -> None:
    """Under a new name, as the licences ask of a changed font."""
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6, 16):
            record.string = family.replace(" ", "") if record.nameID == 6 else family
    em, head, metrics = font["head"].unitsPerEm, font["hhea"], font["OS/2"]
    head.ascent = metrics.sTypoAscender = metrics.usWinAscent = round(ASCENT * em)
    head.descent = metrics.sTypoDescender = -round(DESCENT * em)
    head.lineGap = metrics.sTypoLineGap = 0
    metrics.usWinDescent = -head.descent
    font["post"].underlinePosition, font["post"].underlineThickness = -em // 8, em // 25
    font.save(ASSETS / file)


if __name__ == "__main__":
    main()
