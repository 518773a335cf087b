"""llama-cpp-python imports it, through Jinja. With no recipe, pip would bring the host's build."""

from pythonforandroid.recipe import PyProjectRecipe


class MarkupSafeRecipe(PyProjectRecipe):
    url = "https://github.com/pallets/markupsafe/archive/refs/tags/{version}.tar.gz"


recipe = MarkupSafeRecipe()
