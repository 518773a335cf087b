"""How long import, export and restore take, and whether memory grows with a zip's media.

python -m bench.exchange
"""

import json
import os
import wave
import zipfile
from pathlib import Path

import click
import trio
from msgspec.structs import replace

from bench.harness import (
    command,
    cpu_time_option,
    diary_file,
    examples,
    quick_option,
    report,
    seconds,
    throwaway_host,
)
from vestige.api.call import Call
from vestige.api.exchange import Export, Import
from vestige.device.host import Host
from vestige.engine import Duty, open_engine

MEDIA_MB = (10, 400)


async def timed(host: Host, call: Call[object]) -> float:
    """Return the seconds that one call takes in a fresh engine."""
    async with open_engine(host, Duty.NONE) as engine:
        return await seconds(engine.ask, call)


def speeds(count: int) -> list[float]:
    """Seconds to store unread entries, to store labelled ones, and to export and restore those."""
    with throwaway_host() as host:
        unread, read, restored = (replace(host, home=host.home / name) for name in "abc")
        archive = str(host.home.with_name("export.zip"))
        return [
            trio.run(timed, unread, Import(diary_file(host, examples(), count, labelled=False))),
            trio.run(timed, read, Import(diary_file(host, examples(), count, labelled=True))),
            trio.run(timed, read, Export(archive)),
            trio.run(timed, restored, Import(archive)),
        ]


def journal_with_media(path: Path, megabytes: int) -> None:
    """A Day One zip of one entry. Half of its media is a photo, and half is audio."""
    noise, md5 = os.urandom(1_000_000), "0" * 32
    entry = {"text": "A long day", "creationDate": "2024-04-19T21:48:36Z", "audios": [{"md5": md5}]}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("Journal.json", json.dumps({"metadata": {}, "entries": [entry]}))
        with archive.open("photos/1.jpeg", "w") as photo:
            for _ in range(megabytes // 2):
                photo.write(noise)
        with archive.open(f"audios/{md5}.m4a", "w") as audio, wave.open(audio, "wb") as sound:
            sound.setparams((1, 2, 16_000, megabytes // 2 * len(noise) // 2, "NONE", ""))
            for _ in range(megabytes // 2):
                sound.writeframesraw(noise)


def with_media(megabytes: int) -> list[object]:
    """Import a zip with this much media, and return its row of time and peak memory."""
    with throwaway_host() as host:
        journal_with_media(path := host.home.with_name("journal.zip"), megabytes)
        elapsed, peak = command(host, "import", "--no-read", str(path))
    return [megabytes, f"{elapsed:.1f}", f"{peak:.0f}"]


@click.command(help=__doc__)
@quick_option
@cpu_time_option
def main(quick: bool) -> None:
    counts = (1_000, 10_000) if quick else (1_000, 3_000, 10_000, 30_000)
    rows = [[f"{count:,}", *(f"{each:.2f}" for each in speeds(count))] for count in counts]
    report(["Entries", "Store, s", "Store labelled, s", "Export, s", "Restore, s"], rows)
    report(["Media in the zip, MB", "Import, s", "Peak memory, MB"], [*map(with_media, MEDIA_MB)])


if __name__ == "__main__":
    main()
