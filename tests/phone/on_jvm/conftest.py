"""These run in a process of their own, started by test_java.py, since a JVM can't be unloaded."""

import os
import sys

import jnius_config
import pytest

jnius_config.set_classpath(os.environ["DOUBLES"])
jnius_config.add_options("--add-opens=java.base/java.io=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
jnius_config.add_options("-Duser.timezone=UTC")


@pytest.fixture(autouse=True)
def phone(tmp_path, monkeypatch):
    """The doubles' state. Like a phone, this process has no FFmpeg."""
    from jnius import autoclass

    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.setattr(sys, "executable", sys.executable)
    phone = autoclass("doubles.Phone")
    phone.reset(str(tmp_path))
    yield phone
    assert phone.held == 0, "a recorder, extractor or codec wasn't released"


@pytest.fixture
def handset(phone):
    from vestige.device.android.handset import AndroidHandset

    phone.launch("org.vestige.MainActivity", "main")
    return AndroidHandset()
