"""The stock Python, less one patch, and with no package beyond those that the spec pins.

The patch makes `ctypes.util`, which trio imports, call into Java. A child process has no Java, and
would crash. Python has found Android's libraries by itself since 3.13.
"""

from pathlib import Path

from pythonforandroid import build
from pythonforandroid.recipes import python3

# It would resolve the newest release of each package, whatever its pin, and add what those need.
# One that has an Android wheel, or a dot in its name, then fails the install.
build.process_python_modules = lambda ctx, modules, arch: list(modules)


class Python3Recipe(python3.Python3Recipe):
    def get_recipe_dir(self):
        return str(Path(python3.__file__).parent)

    def apply_patch(self, filename, arch, build_dir=None):
        if "ctypes-find-library" not in filename:
            super().apply_patch(filename, arch, build_dir)


recipe = Python3Recipe()
