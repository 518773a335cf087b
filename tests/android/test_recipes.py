import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tools.apk import ANDROID, TOOLCHAIN_LOCK
from tools.environment import RUNTIME_LOCK
from vestige.core.errors import DeviceTrouble
from vestige.device.processor import FEATURES, check_processor

BUILT_WITH_CMAKE = ("llama-cpp-python", "pywhispercpp")


def locked(lock):
    return dict(line.split()[0].split("==") for line in lock.read_text().splitlines())


def cmake_cache(recipe):
    cache = Path(recipe["output"], "CMakeCache.txt").read_text()
    return dict(re.findall(r"^(\w+):\w+=(.*)", cache, re.MULTILINE))


def test_every_local_recipe_is_loaded_and_finds_its_patches(create):
    ours = {path.parent.name for path in ANDROID.glob("recipes/*/__init__.py")}
    assert ours <= create["recipes"].keys()
    patches = [Path(patch) for name in ours for patch in create["recipes"][name]["patches"]]
    assert all(patch.is_file() for patch in patches)
    assert {patch.name for patch in ANDROID.glob("recipes/*/*.patch")} <= {p.name for p in patches}


def test_python_loses_only_the_patch_that_would_crash_a_child_process(create):
    python = create["recipes"]["python3"]
    dropped = [patch for patch in python["patches"] if not patch.endswith((*python["applied"],))]
    assert ["from android." in Path(patch).read_text() for patch in dropped] == [True]


def test_sqlite_is_configured_with_fts5(create):
    options = create["recipes"]["sqlite3"]["options"]
    assert {"--enable-fts5", "--host=aarch64-linux-android"} <= {*options}


def test_pip_is_left_only_pinned_packages(create, pins):
    assert {name.replace("_", "-") for name in create["pip"]} <= pins.keys()


def test_the_phone_has_the_desktops_versions_unless_a_recipe_needs_another(pins):
    desktop = locked(RUNTIME_LOCK)
    assert {name for name in pins if desktop.get(name, pins[name]) != pins[name]} <= {
        "kivy",
        "msgspec",
        "numpy",
    }


@pytest.mark.parametrize("name", ["markupsafe", "numpy"])
def test_a_published_wheel_is_unpacked_with_libraries_for_arm64(create, name):
    libraries = [*Path(create["recipes"][name]["installed"], name).rglob("*.so")]
    assert {library.read_bytes()[18:20] for library in libraries} == {b"\xb7\0"}  # ELF's AArch64


def test_fonttools_is_unpacked_with_nothing_compiled(create):
    package = Path(create["recipes"]["fonttools"]["installed"], "fontTools")
    assert (package / "__init__.py").is_file() and not any(package.rglob("*.so"))


def test_the_pinned_build_tools_are_installed_whatever_google_lists(rehearse):
    did = rehearse("sdk")
    assert [name for name in did["asked"] if "build-tools" in name] == ["build-tools;35.0.0"]
    assert Path(did["build"]).match("work/android/platform/build-*")  # where apk.py looks


def test_the_toolchain_is_locked_as_asked():
    assert locked(TOOLCHAIN_LOCK.with_suffix(".in")).items() <= locked(TOOLCHAIN_LOCK).items()


@pytest.mark.parametrize("name", BUILT_WITH_CMAKE)
def test_the_patched_source_would_build_what_its_recipe_takes(create, name):
    recipe = create["recipes"][name]
    output = Path(recipe["output"])
    rules = (output / "build.ninja").read_text()
    for file in recipe["files"] or [output / "_pywhispercpp.so"]:
        assert re.search(rf"^build {Path(file).relative_to(output)}: CXX_", rules, re.MULTILINE)
    assert all(Path(recipe["source"], licence).is_file() for licence in recipe["licences"])


@pytest.mark.parametrize("name", BUILT_WITH_CMAKE)
def test_ggml_is_compiled_for_just_the_features_that_the_phone_is_checked_for(create, name):
    options = cmake_cache(create["recipes"][name])
    assert options["GGML_CPU_ARM_ARCH"].split("+") == ["armv8.2-a", *FEATURES]
    assert options["GGML_NATIVE"] == "OFF"


def test_on_android_the_patched_loader_asks_the_linker_by_name(create, monkeypatch):
    source = Path(create["recipes"]["llama-cpp-python"]["source"])
    load = runpy.run_path(source / "llama_cpp/_ctypes_extensions.py")["load_shared_library"]
    monkeypatch.setattr(sys, "platform", "android")
    with pytest.raises(OSError, match=r"^libabsent\.so: cannot open"):
        load("absent", source)


def test_a_processor_is_refused_by_what_any_of_its_cores_lacks(tmp_path):
    core = "processor\t: 0\nFeatures\t: fp asimd atomics fphp asimdhp asimddp {}\n\n"
    (cpuinfo := tmp_path / "cpuinfo").write_text(core.format("i8mm bf16") * 2)
    check_processor(cpuinfo)
    cpuinfo.write_text(core.format("i8mm") + core.format("svei8mm"))
    with pytest.raises(DeviceTrouble, match="processor lacks i8mm, which"):
        check_processor(cpuinfo)


def test_the_workflows_pass_actionlint(forge):
    workflows = [*ANDROID.parent.glob(".github/workflows/*.yml")]
    assert workflows
    subprocess.check_call([forge / "actionlint", f"-shellcheck={forge / 'shellcheck'}", *workflows])
