"""What the llama.cpp and whisper.cpp recipes share: one CMake build for the phone's processor."""

import sys
from pathlib import Path

import sh
from pythonforandroid.logger import shprint
from pythonforandroid.recipe import Recipe

# vestige/device/processor.py refuses a phone without these. The Snapdragon 8 Gen 3 hides its SVE.
PROCESSOR = "armv8.2-a+dotprod+fp16+i8mm"


class GgmlRecipe(Recipe):
    depends = ("python3",)
    need_stl_shared = True

    cmake_source = "."
    cmake_targets = ()
    licences = ()

    def download_file(self, url, target, cwd=None):
        """`url` is only the source archive's name, which pip finds in the user's own index."""
        wanted = f"--no-binary={self.name}", f"{self.name}=={self.version}"
        shprint(sh.Command(sys.executable), "-m", "pip", "download", "--no-deps", *wanted)

    def cmake_options(self, arch):
        return {
            "CMAKE_TOOLCHAIN_FILE": Path(self.ctx.ndk_dir, "build/cmake/android.toolchain.cmake"),
            "CMAKE_BUILD_TYPE": "Release",
            "ANDROID_ABI": arch.arch,
            "ANDROID_PLATFORM": f"android-{self.ctx.ndk_api}",
            "ANDROID_STL": self.stl_lib_name,
            "GGML_CPU_ARM_ARCH": PROCESSOR,
            "GGML_NATIVE": "OFF",
            "GGML_OPENMP": "OFF",
            "GGML_LLAMAFILE": "OFF",
        }

    def source(self, arch):
        return Path(self.get_build_dir(arch.arch))

    def output(self, arch):
        return self.source(arch) / "android-build"

    def site_packages(self, arch):
        return Path(self.ctx.get_python_install_dir(arch.arch))

    def configure(self, arch):
        options = [f"-D{name}={value}" for name, value in self.cmake_options(arch).items()]
        folders = ["-S", str(self.source(arch) / self.cmake_source), "-B", str(self.output(arch))]
        shprint(sh.cmake, "-GNinja", *folders, *options)

    def should_build(self, arch):
        return True  # Ninja knows what is up to date

    def build_arch(self, arch):
        self.configure(arch)
        shprint(sh.cmake, "--build", str(self.output(arch)), "--target", *self.cmake_targets)
        self.site_packages(arch).mkdir(parents=True, exist_ok=True)
        notices = [(self.source(arch) / path).read_bytes() for path in self.licences]
        (self.site_packages(arch) / f"{self.name}.LICENSE").write_bytes(b"\n".join(notices))
