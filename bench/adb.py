"""Running the workload on a phone, through adb."""

import re
import subprocess
import time

import click

APP = "org.vestige.app"
STARTER = f"{APP}/org.vestige.WorkloadActivity"
PROCESS = f"{APP}:service_workload"
RESULTS = f"/sdcard/Android/data/{APP}/files/workload.json"  # adb can read it; other apps can't
LOOK_SECONDS = 10
LOOKS_MISSED = 30  # Wi-Fi may drop for a while, and the phone goes on by itself
PATIENCE = 60


class Unreachable(click.ClickException):
    """Raised when adb can't reach or use the phone."""


class Phone:
    """An Android phone, driven through adb."""

    def __init__(self, serial: str | None) -> None:
        listed = (line.split("\t") for line in _adb("devices").splitlines() if "\t" in line)
        states = {name: state for name, state in listed if serial in (None, name)}
        if not states:
            raise click.ClickException(
                f"adb doesn't see {serial or 'a phone'}. Connect one, or measure this computer "
                "with --desktop."
            )
        if len(states) > 1:
            raise click.ClickException(f"adb sees {' and '.join(states)}. Name one with --serial.")
        [(self._serial, state)] = states.items()
        if state != "device":
            raise click.ClickException(
                f"adb says {self._serial} is {state}. Unlock it, and allow debugging."
            )
        if not self._shell(f"pm path {APP}"):
            raise click.ClickException(f"Vestige isn't installed on {self._serial}.")

    def describe(self) -> str:
        """Return the phone's model and Android version."""
        model, release = (
            self._shell(f"getprop {name}")
            for name in ("ro.product.model", "ro.build.version.release")
        )
        return f"{model}, Android {release}"

    def plugged(self) -> bool:
        """Whether the phone is on external power."""
        return bool(re.search(r"powered: true", self._shell("dumpsys battery")))

    def run(self, seconds: int, profile: str) -> str:
        """Run the workload on the phone, and return its results as JSON."""
        if self._running():
            raise click.ClickException("An earlier run is still going on the phone. Let it end.")
        self._shell(f"rm -f {RESULTS}")
        said = self._shell(f"am start -n {STARTER} --ei seconds {seconds} --es profile {profile}")
        if refusal := re.search(r".*(Error:|Exception).*", said):
            raise click.ClickException(f"The workload didn't start. {refusal[0]}")
        results = self._await_results()
        self._shell(f"rm -f {RESULTS}")
        return results

    def _await_results(self) -> str:
        begun, missed = False, 0
        while True:
            time.sleep(LOOK_SECONDS)
            try:
                running = self._running()  # first, or it could end between the two looks
                if results := self._shell(f"cat {RESULTS} 2>/dev/null"):
                    return results
                if running and not begun:
                    self._shell("input keyevent SLEEP")  # the screen would outweigh the work
            except Unreachable:
                if (missed := missed + 1) == LOOKS_MISSED:
                    raise
                continue
            if running:
                begun, missed = True, 0
            elif begun or (missed := missed + 1) == LOOKS_MISSED // 10:
                raise click.ClickException(
                    "The workload ended with no results. Start it with the phone unlocked; "
                    "`adb logcat -d -s workload` may say more."
                )

    def _running(self) -> bool:
        return bool(self._shell(f"pidof {PROCESS}"))

    def _shell(self, line: str) -> str:
        """What the line printed, whatever its status, so that a failure can only be adb's."""
        return _adb("-s", self._serial, "shell", f"({line}) 2>&1; true")


def _adb(*words: str) -> str:
    try:
        done = subprocess.run(
            ["adb", *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
    except FileNotFoundError:
        raise click.ClickException(
            "adb isn't installed. It comes with Android's platform tools."
        ) from None
    except subprocess.TimeoutExpired:
        raise Unreachable(f"adb didn't answer in {PATIENCE} s.") from None
    if done.returncode:
        raise Unreachable(f"adb failed: {' '.join(done.stderr.split())}")
    return done.stdout.strip()
