import json
import os
import socket
import subprocess
import sys

import pytest


class Vestige:
    """Runs the real command in a process of its own, on the real models."""

    def __init__(self, home, models):
        self.home = home
        self.environment = os.environ | {
            "VESTIGE_HOME": str(home),
            "VESTIGE_MODELS": str(models),
            "TZ": "America/Los_Angeles",
        }

    def start(self, *words, **options):
        command = [sys.executable, "-m", "vestige", *map(str, words)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=self.environment, **pipes | options)

    def run(self, *words, stdin=b""):
        process = self.start(*words)
        out, err = process.communicate(stdin, timeout=600)
        return process.returncode, out.decode(), err.decode()

    def shows(self, *words, stdin=b""):
        status, out, err = self.run(*words, stdin=stdin)
        assert status == 0, err
        return out

    def json(self, *words, stdin=b""):
        return json.loads(self.shows(*words, "--json", stdin=stdin))

    def refuses(self, *words, stdin=b""):
        """The one line that it says."""
        status, out, err = self.run(*words, stdin=stdin)
        assert (status, out, err.count("\n")) == (1, "", 1), err
        return err

    def bring_in(self, lines, *options):
        path = self.home.with_name("lines.jsonl")
        path.write_text("\n".join(map(json.dumps, lines)))
        return self.json("import", path, *options)


@pytest.fixture
def vestige(tmp_path, real_models):
    return Vestige(tmp_path / "home", real_models)


@pytest.fixture
def modelless(tmp_path):
    """With no models, and a hub on loopback that refuses every connection."""
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        vestige = Vestige(tmp_path / "home", tmp_path / "models")
        vestige.environment["HF_ENDPOINT"] = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        yield vestige
