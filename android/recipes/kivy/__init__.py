"""The stock Kivy, without its HTTP client.

Vestige has no use for it, and this release of python-for-android fails to install it on arm64.
"""

from pathlib import Path

from pythonforandroid.recipes import kivy


class KivyRecipe(kivy.KivyRecipe):
    python_depends = ("filetype",)

    def get_recipe_dir(self):
        return str(Path(kivy.__file__).parent)


recipe = KivyRecipe()
