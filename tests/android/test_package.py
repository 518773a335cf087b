"""The Gradle project that buildozer, python-for-android and the hook make of the spec."""

import os
import re
import subprocess
import sys
import tomllib
from xml.etree import ElementTree

import pytest
import yaml

from bench import adb
from tools import apk
from tools.environment import ROOT
from tools.steps import SetupFailed
from vestige.device.bundled import link_models

A = "{http://schemas.android.com/apk/res/android}"
PERMISSIONS = """FOREGROUND_SERVICE FOREGROUND_SERVICE_MICROPHONE FOREGROUND_SERVICE_SPECIAL_USE
POST_NOTIFICATIONS RECORD_AUDIO USE_BIOMETRIC VIBRATE WAKE_LOCK"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the APK is built on Linux")


@pytest.fixture(scope="module")
def manifest(gradle):
    return ElementTree.parse(gradle / "src/main/AndroidManifest.xml").getroot()


@pytest.fixture(scope="module")
def components(manifest):
    parts = [part for part in manifest.find("application") if part.tag != "meta-data"]
    return {part.get(f"{A}name"): part for part in parts}


def test_the_app_asks_for_exactly_these_permissions_and_no_network(manifest, gradle):
    asked = [part.get(f"{A}name") for part in manifest if part.tag.startswith("uses-permission")]
    assert sorted(asked) == [f"android.permission.{name}" for name in PERMISSIONS.split()]
    assert "implementation" not in (gradle / "build.gradle").read_text()  # a library could add one


def test_a_release_is_signed_for_android_14_and_has_the_projects_version(manifest, gradle):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert manifest.get(f"{A}versionName") == version
    assert manifest.find("uses-sdk").get(f"{A}minSdkVersion") == "34"
    assert "signingConfig signingConfigs.release" in (gradle / "build.gradle").read_text()


def test_nothing_leaves_by_backup_transfer_or_debugger(manifest):
    application = manifest.find("application")
    assert application.get(f"{A}allowBackup") == "false"
    assert application.get(f"{A}dataExtractionRules") == "@xml/data_extraction_rules"
    assert application.get(f"{A}debuggable") is None


def test_other_apps_can_open_the_app_and_nothing_else(components):
    reachable = {
        name: part.get(f"{A}permission")
        for name, part in components.items()
        if part.get(f"{A}exported") != "false"
    }
    assert reachable == {
        "org.vestige.MainActivity": None,
        adb.STARTER.partition("/")[2]: "android.permission.DUMP",
        "org.vestige.SelfCheckActivity": "android.permission.DUMP",
    }
    assert "org.vestige.RecordActivity" in components
    shared = components["org.vestige.SharedFiles"]
    assert shared.get(f"{A}authorities") == f"{adb.APP}.shared"
    assert shared.get(f"{A}grantUriPermissions") == "true"


def test_each_service_has_its_own_process_its_types_and_its_entry_point(components, gradle, packed):
    types = dict.fromkeys(["Engine", "Check"], "specialUse|microphone") | {"Workload": "specialUse"}
    for name, expected in types.items():
        service = components[f"{adb.APP}.Service{name}"]
        assert service.get(f"{A}foregroundServiceType") == expected
        assert service.find("property").get(f"{A}name").endswith("SPECIAL_USE_FGS_SUBTYPE")
        [java] = gradle.glob(f"src/main/java/**/Service{name}.java")
        extras = dict(re.findall(r'putExtra\("(\w+)", "(.*)"\)', java.read_text()))
        assert (packed / extras["serviceEntrypoint"]).is_file()
        assert extras["serviceStartAsForeground"] == "false"
        assert "extends LastingService" in java.read_text()
        assert ("START_STICKY" in java.read_text()) == (name == "Engine")
    assert adb.APP + service.get(f"{A}process") == adb.PROCESS


def test_every_class_and_resource_that_is_named_exists(components, gradle):
    [ours] = re.findall(r"srcDir '(/.*?)'", (gradle / "build.gradle").read_text())
    for name in components:
        file = f"{name.replace('.', '/')}.java"
        assert any((gradle / folder / file).is_file() for folder in (ours, "src/main/java"))
    main = gradle / "src/main"
    defined = {f"{path.parent.name}/{path.stem}" for path in main.glob("res/*/*")}
    for values in main.glob("res/values/*.xml"):
        defined |= {f"{v.tag}/{v.get('name')}" for v in ElementTree.parse(values).getroot()}
    for file in [main / "AndroidManifest.xml", *main.glob("res/xml/*.xml")]:
        assert set(re.findall(r'"@(\w+/\w+)"', file.read_text())) <= defined


def test_the_models_are_packed_as_libraries_and_no_data_file_is_left_out(gradle, packed):
    libraries = [path.name for path in gradle.glob("libs/arm64-v8a/libmodel-*")]
    assert libraries and all(re.fullmatch(r"[\w.-]+\.(gguf|bin)\.so", name) for name in libraries)

    def data(root):
        files = (path for path in root.glob("vestige/**/*") if path.is_file())
        return {path.relative_to(root) for path in files if path.suffix not in (".py", ".pyc")}

    assert data(packed) == data(ROOT)


def test_an_update_moves_the_links_drops_old_models_and_spares_the_users_own(tmp_path):
    folder = tmp_path / "models"
    for release, names in [("first", ["a.gguf", "b.bin"]), ("second", ["a.gguf", "c.bin"])]:
        (libraries := tmp_path / release).mkdir()
        for file in ["libllama.so", *(f"libmodel-{name}.so" for name in names)]:
            (libraries / file).write_text(release)
        link_models(libraries, folder)
        (folder / "gemma.gguf").touch()
        for file in tmp_path.glob("first/*"):
            file.unlink()
    held = {path.name: path.read_text() for path in folder.iterdir()}
    assert held == {"a.gguf": "second", "c.bin": "second", "gemma.gguf": ""}


@on_linux
def test_a_build_is_refused_at_once_for_a_missing_program_or_half_a_key(monkeypatch, tmp_path):
    monkeypatch.setattr(apk, "BUILD", tmp_path)
    monkeypatch.setattr(apk, "PROGRAMS", ("sh", "no-such-program"))
    with pytest.raises(SetupFailed, match=r"needs no-such-program\."):
        apk.check()
    monkeypatch.setattr(apk, "PROGRAMS", ())
    for name in apk.SIGNING:
        monkeypatch.setenv(name, "")  # as a missing secret arrives
    assert apk.check() == "debug"
    keystore, *secrets = apk.SIGNING
    for name in secrets:
        monkeypatch.setenv(name, "secret")
    with pytest.raises(SetupFailed, match=f"set {keystore} too"):
        apk.check()
    monkeypatch.setenv(keystore, str(tmp_path / "key.jks"))
    with pytest.raises(SetupFailed, match="full path of a keystore"):
        apk.check()
    (tmp_path / "key.jks").touch()
    assert apk.check() == "release"


@pytest.fixture
def buildozer(monkeypatch, tmp_path):
    """Have `apk.build` run these shell lines in place of buildozer, on a copy of android/."""
    project = apk.stage(tmp_path / "checkout", [])
    for name in apk.ENTRY_POINTS:
        (project / name).touch()
    for added in ("app", "models"):
        (project / added).rename(tmp_path / added)
    (python := tmp_path / "tools/bin/python").parent.mkdir(parents=True)
    python.touch(0o755)
    monkeypatch.setattr(apk, "ANDROID", project)
    monkeypatch.setattr(apk, "BUILD", tmp_path / "build")
    monkeypatch.setattr(apk, "toolchain", lambda: tmp_path / "tools")
    monkeypatch.setattr(apk, "compact_models", lambda folder: [])
    return lambda *lines: python.write_text("\n".join(["#!/bin/sh", *lines, ""]))


@on_linux
def test_compiled_work_is_kept_until_a_recipe_changes(buildozer, capfd):
    buildozer(
        "test -e ../work/compiled || echo compiling",
        'mkdir ../apk && touch ../work/compiled "../apk/app-1.0-$3.apk"',
    )
    for changed, said in [
        ("hook.py", "compiling\n"),
        ("hook.py", ""),
        ("recipes/ggml.py", "compiling\n"),
    ]:
        with (apk.ANDROID / changed).open("a") as file:
            file.write("\n")
        assert apk.build("debug") == apk.BUILD / "apk/vestige-1.0-debug.apk"
        assert capfd.readouterr().out == said


@on_linux
def test_a_failed_build_leaves_a_log_with_no_password_and_no_pip_for_the_next(
    buildozer, monkeypatch
):
    monkeypatch.setenv("P4A_RELEASE_KEYSTORE_PASSWD", "pass wörd")
    monkeypatch.setenv("P4A_RELEASE_KEYALIAS_PASSWD", "pass wörd 2")
    work = "../work/android/platform/build-arm64-v8a/build"
    buildozer(
        f"mkdir -p {work} && cd {work} && ls && mkdir -p venv compiled",
        'echo "$P4A_RELEASE_KEYSTORE_PASSWD, $P4A_RELEASE_KEYALIAS_PASSWD" >&2; exit 1',
    )
    for logged in ("***, ***\n", "compiled\n***, ***\n"):
        with pytest.raises(SetupFailed, match=r"build\.log"):
            apk.build("release")
        assert (apk.BUILD / "build.log").read_text() == logged


@pytest.mark.parametrize(
    ("event", "password", "status"),
    [("workflow_dispatch", "", 0), ("workflow_dispatch", "half a key", 1), ("release", "", 1)],
)
@on_linux
def test_only_a_manual_run_of_the_workflow_goes_on_without_a_key(tmp_path, event, password, status):
    steps = yaml.safe_load((ROOT / ".github/workflows/apk.yml").read_text())["jobs"]["build"]
    [script] = (step["run"] for step in steps["steps"] if "signing key" in step.get("name", ""))
    variables = {"GITHUB_EVENT_NAME": event, "KEYSTORE": "", "PASSWORD": password}
    variables |= {"GITHUB_ENV": tmp_path / "variables", "PATH": os.environ["PATH"]}
    assert subprocess.call(["bash", "-ec", script], env=variables, cwd=tmp_path) == status
    assert not (tmp_path / "variables").exists()  # with no keystore named, the build is a debug one
