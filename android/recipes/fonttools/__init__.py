"""fpdf2 imports it. With no recipe, pip would bring the host's build of its optional speed-ups."""

from pythonforandroid.recipe import PyProjectRecipe


class FontToolsRecipe(PyProjectRecipe):
    url = "https://github.com/fonttools/fonttools/archive/refs/tags/{version}.tar.gz"
    site_packages_name = "fontTools"

    def get_recipe_env(self, arch, **kwargs):
        return super().get_recipe_env(arch, **kwargs) | {"FONTTOOLS_WITH_CYTHON": "0"}


recipe = FontToolsRecipe()
