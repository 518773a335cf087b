"""What the recipes for published wheels share."""

import sys
import zipfile
from pathlib import Path

import sh
from pythonforandroid.logger import shprint
from pythonforandroid.recipe import Recipe


class WheelRecipe(Recipe):
    """Unpacks a wheel. python-for-android's last step would install the host's build instead."""

    depends = ("python3",)

    def download_file(self, url, target, cwd=None):
        """`url` is only the wheel's name, which pip finds in the user's own index."""
        name, version, _, _, platform = target.removesuffix(".whl").split("-")
        python = self.get_recipe("python3", self.ctx).version
        phone = f"--python-version={python}", f"--platform={platform}"
        pip = sh.Command(sys.executable)
        shprint(pip, "-m", "pip", "download", "--no-deps", *phone, f"{name}=={version}")

    def prepare_build_dir(self, arch):
        pass  # nothing is compiled

    def build_arch(self, arch):
        with zipfile.ZipFile(Path(self.ctx.packages_path, self.name, self.versioned_url)) as wheel:
            wheel.extractall(self.ctx.get_python_install_dir(arch.arch))
