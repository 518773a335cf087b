"""fontTools' pure wheel, for fpdf2. With no recipe, pip would bring the host's compiled one."""

from pathlib import Path

from pythonforandroid.util import load_source

wheels = load_source("wheels", Path(__file__).parents[1] / "wheels.py")


class FontToolsRecipe(wheels.WheelRecipe):
    version = "4.69.1"
    url = "fonttools-{version}-py3-none-any.whl"
    sha256sum = "20e9dfac71694d9eeae48bb53c877bdf43b914794d69a769940728a1929cc835"


recipe = FontToolsRecipe()
