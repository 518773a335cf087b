"""The real buildozer and python-for-android, taken as far as they go without the SDK and the NDK.

This runs in the toolchain's environment, in a staged project: rehearsal.py STEP SDK.
"""

import json
import os
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from buildozer import Buildozer
from pythonforandroid import build
from pythonforandroid.androidndk import AndroidNDK
from pythonforandroid.bootstrap import Bootstrap
from pythonforandroid.build import Context
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.recipe import Recipe

ARCH = "arm64-v8a"


def context(buildozer, sdk):
    """As `p4a create` has it, once it has read the requirements."""
    spec, ctx = buildozer.config["app"], Context()
    ctx.setup_dirs(buildozer.target._build_dir)
    ctx.ensure_dirs()
    ctx.set_archs([ARCH])
    ctx.local_recipes = buildozer.target.get_local_recipes_dir()
    ctx.ndk_dir, ctx.ndk = str(sdk), AndroidNDK(str(sdk))
    ctx.android_api, ctx.ndk_api = int(spec["android.api"]), int(spec["android.minapi"])
    pins = dict(pin.split("==") for pin in buildozer.config.getlist("app", "requirements"))
    os.environ.update({f"VERSION_{name}": version for name, version in pins.items()})
    sdl = Bootstrap.get_bootstrap("sdl2", ctx)
    ctx.recipe_build_order, ctx.python_modules, _ = get_recipe_order_and_bootstrap(ctx, pins, sdl)
    sdl.distribution = SimpleNamespace(name=spec["package.name"])
    ctx.prepare_bootstrap(sdl)
    return ctx


def recipes(buildozer, sdk):
    """Load every recipe, and take each of ours as far as it goes with no compiler."""
    ctx = context(buildozer, sdk)
    Path(ctx.packages_path).symlink_to(sdk / "downloads")
    [arch] = ctx.archs
    ctx.python_recipe = Recipe.get_recipe("python3", ctx)
    found = {}
    for name in ctx.recipe_build_order:
        recipe = Recipe.get_recipe(name, ctx)
        found[name] = {}
        if hasattr(recipe, "cmake_targets"):
            found[name] = configure_with_cmake(recipe, arch)
        elif hasattr(recipe, "sha256sum") and recipe.url.endswith(".whl"):
            found[name] = install_wheel(recipe, arch)
        elif name == "python3":
            found[name] = note_patches(recipe, arch)
        elif name == "sqlite3":
            found[name] = note_options(recipe, arch)
        patches = [patch if isinstance(patch, str) else patch[0] for patch in recipe.patches]
        found[name]["patches"] = [str(Path(recipe.get_recipe_dir(), patch)) for patch in patches]
    with mock.patch.object(build, "shprint", side_effect=SystemExit("It resolves unpinned names.")):
        left_to_pip = build.process_python_modules(ctx, ctx.python_modules, arch)
    return {"recipes": found, "pip": left_to_pip}


def configure_with_cmake(recipe, arch):
    """On the real source, patched, for this computer's compiler."""
    recipe.download()
    Path(recipe.get_build_container_dir(ARCH)).mkdir(parents=True)
    recipe.unpack(ARCH)
    recipe.apply_patches(arch)
    recipe.configure(arch)
    return {
        "source": str(recipe.source(arch)),
        "output": str(recipe.output(arch)),
        "files": [*recipe.get_libraries(ARCH)],
        "licences": recipe.licences,
    }


def install_wheel(recipe, arch):
    """For real, since there is nothing to compile."""
    recipe.download()
    Path(recipe.get_build_container_dir(ARCH)).mkdir(parents=True)
    recipe.prepare_build_dir(ARCH)
    recipe.prebuild_arch(arch)
    recipe.apply_patches(arch)
    recipe.build_arch(arch)
    recipe.install_libraries(arch)
    recipe.postbuild_arch(arch)
    return {"installed": recipe.ctx.get_python_install_dir(ARCH)}


def note_patches(recipe, arch):
    Path(recipe.get_build_dir(ARCH)).mkdir(parents=True)
    with mock.patch.object(Recipe, "apply_patch") as apply:
        recipe.apply_patches(arch)
    return {"applied": [call.args[0] for call in apply.call_args_list]}


def note_options(recipe, arch):
    (source := Path(recipe.get_build_dir(ARCH))).mkdir(parents=True)
    (source / "configure").write_text('#!/bin/sh\necho "$@" > options\necho all: > Makefile\n')
    (source / "configure").chmod(0o755)
    with mock.patch.object(arch, "get_env", return_value=dict(os.environ)):
        recipe.build_arch(arch)
    return {"options": (source / "options").read_text().split()}


def package(buildozer, sdk):
    """All that follows the compiling, up to the Gradle project. Gradle itself is a stand-in."""
    ctx = context(buildozer, sdk)
    name = buildozer.config["app"]["package.name"]
    project = Path(buildozer.target.get_dist_dir(name))
    Path(ctx.bootstrap.build_dir).rename(project)
    for folder in (f"libs/{ARCH}", f"_python_bundle__{ARCH}"):
        (project / folder).mkdir(parents=True, exist_ok=True)
    (project / "libs" / ARCH / "libmodel-of-the-last-build.so").touch()
    (project / "local.properties").write_text(f"sdk.dir={sdk}")
    made = f"build/outputs/apk/release/{name}-release.apk"
    (project / "gradlew").write_text(f"#!/bin/sh\nmkdir -p $(dirname {made})\ntouch {made}\n")
    about = {"dist_name": name, "bootstrap": "sdl2", "archs": [ARCH], "ndk_api": ctx.ndk_api}
    about |= {"recipes": ctx.recipe_build_order, "hostpython": sys.executable}
    (project / "dist_info.json").write_text(json.dumps(about))

    # One process for each file is slow, so the tests compile them all at once, for their Python.
    buildozer.config["app"]["android.no-byte-compile-python"] = "True"
    buildozer.config["app"].update({"android.sdk_path": str(sdk), "p4a.source_dir": str(sdk)})
    buildozer.environ |= {"ANDROIDSDK": sdk, "ANDROIDNDK": sdk, "ANDROIDAPI": str(ctx.android_api)}
    buildozer.target.build_mode = "release"
    buildozer.build_application()
    buildozer.target.build_package()
    return {"project": str(project)}


def sdk_packages(buildozer, sdk):
    """Install the SDK's packages as `python3 run apk` does, and say what sdkmanager was asked."""
    runpy.run_path("run_buildozer.py")
    shutil.rmtree(sdk / "build-tools")
    buildozer.config["app"]["android.sdk_path"] = str(sdk)
    buildozer.target._install_android_packages()
    return {"asked": (sdk / "asked").read_text().split(), "build": buildozer.target._build_dir}


if __name__ == "__main__":
    step = {"recipes": recipes, "package": package, "sdk": sdk_packages}[sys.argv[1]]
    result = step(Buildozer("buildozer.spec", target="android"), Path(sys.argv[2]))
    Path("rehearsal.json").write_text(json.dumps(result))
