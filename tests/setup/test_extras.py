"""Which tests `run test` picks, and what becomes of one whose needs the machine lacks."""

import os
import subprocess
import sys

import pytest

from tools.environment import ROOT

JVM_TEST = "tests/phone/test_java.py", "-k", "the_java_compiles"
# `run`, in the environment that these tests already have.
RUN = """
import sys
from tools import commands
commands.PYTHON, commands.set_up = sys.executable, lambda *locks: None
sys.exit(commands.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("options", "ci", "outcome"),
    [([], "true", "deselected"), (["--all"], "", "1 skipped"), (["--all"], "true", "1 error")],
)
def test_without_a_jdk_its_test_is_left_out_skipped_or_in_ci_failed(options, ci, outcome):
    command = [sys.executable, "-c", RUN, "test", *options, "--numprocesses=0", *JVM_TEST]
    environment = os.environ | {"CI": ci, "PATH": ""}
    ran = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert outcome in ran.stdout.splitlines()[-1]
    assert ("it needs" in ran.stdout) == ("MISSING" in ran.stderr) == bool(options)
