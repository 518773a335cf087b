"""Draws the app's mark, a partial footprint fading into mist: `python -m tools.icon`."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tools.environment import ROOT

ASSETS = ROOT / "vestige/ui/assets"
SIDE = 1024
INK, MIST = (14, 17, 19), (169, 207, 200)

# Ellipses as (x, y, half width, half height), in hundredths of the side.
TOES = ((39, 17, 6.2, 7.8), (52, 16.5, 3.9, 5), (61, 20, 3.4, 4.3), (68, 25.5, 3, 3.8))
LITTLE_TOE = (73, 32.5, 2.5, 3.1)
SOLE = (
    (44, 39, 12, 10.5),
    (55, 42, 13.5, 12),
    (58, 52, 10, 13),
    (57, 63, 8.5, 13),
    (54, 74, 9.5, 12),
    (51, 82, 10.5, 11),
)


def _shape(*ellipses: tuple[float, float, float, float]) -> Image.Image:
    image = Image.new("L", (SIDE, SIDE))
    for x, y, a, b in ellipses:
        box = [edge * SIDE / 100 for edge in (x - a, y - b, x + a, y + b)]
        ImageDraw.Draw(image).ellipse(box, 255)
    return image


def footprint() -> Image.Image:
    """Draw the fading footprint."""
    sole = _shape(*SOLE).filter(ImageFilter.GaussianBlur(26)).point(lambda v: 255 * (v > 127))
    sole.paste(255, mask=_shape(*TOES, LITTLE_TOE))
    sharp, blurred = (np.asarray(sole.filter(ImageFilter.GaussianBlur(r))) / 255 for r in (1, 45))
    coarse = np.random.default_rng(4).integers(0, 256, (26, 4), np.uint8)
    wisps = np.asarray(Image.fromarray(coarse).resize((SIDE, SIDE), Image.Resampling.BICUBIC)) / 255
    depth = np.clip((np.linspace(0, 1, SIDE)[:, None] - 0.38) / 0.6, 0, 1)
    haze = np.clip(depth * 1.5, 0, 1)
    alpha = (sharp * (1 - haze) + blurred * haze) * (1 - depth) ** 1.1 * (1 - 0.75 * haze * wisps)
    mark = Image.new("RGBA", (SIDE, SIDE), MIST)
    mark.putalpha(Image.fromarray((alpha * 255).astype(np.uint8)))
    return mark.rotate(-10, Image.Resampling.BICUBIC, fillcolor=(*MIST, 0))


def main() -> None:
    """Write the app's mark and icon into its assets."""
    mark = footprint()
    mark.resize((384, 384)).save(ASSETS / "mark.png", optimize=True)
    icon = Image.new("RGBA", (SIDE, SIDE))
    ImageDraw.Draw(icon).rounded_rectangle((0, 0, SIDE, SIDE), SIDE // 5, INK)
    icon.alpha_composite(mark.resize((800, 800)), (100, 130))
    icon.resize((512, 512)).save(ASSETS / "icon.png", optimize=True)


if __name__ == "__main__":
    main()
