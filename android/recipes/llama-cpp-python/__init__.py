"""llama.cpp and its audio library as the APK's own libraries, and the package that calls them."""

import shutil
from pathlib import Path

from pythonforandroid.util import load_source

ggml = load_source("ggml", Path(__file__).parents[1] / "ggml.py")


class LlamaCppPythonRecipe(ggml.GgmlRecipe):
    version = "0.3.38"
    url = "llama_cpp_python-{version}.tar.gz"
    sha256sum = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
    patches = ("load-by-name.patch",)
    licences = ("LICENSE.md", "vendor/llama.cpp/LICENSE")

    cmake_source = "vendor/llama.cpp"
    cmake_targets = ("ggml-base", "ggml-cpu", "ggml", "llama", "mtmd")
    built_libraries = dict.fromkeys(map("lib{}.so".format, cmake_targets), "android-build/bin")

    def cmake_options(self, arch):
        unwanted = ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")
        return (
            super().cmake_options(arch)
            | {"BUILD_SHARED_LIBS": "ON", "LLAMA_BUILD_MTMD": "ON", "MTMD_VIDEO": "OFF"}
            | {f"LLAMA_BUILD_{part}": "OFF" for part in unwanted}
        )

    def build_arch(self, arch):
        super().build_arch(arch)
        package = self.source(arch) / "llama_cpp"
        shutil.copytree(package, self.site_packages(arch) / package.name, dirs_exist_ok=True)


recipe = LlamaCppPythonRecipe()
