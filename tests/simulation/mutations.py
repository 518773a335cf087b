"""Proof that the simulation can fail: each of these bugs is put in a copy of the code in turn.

python -m tests.simulation.mutations
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Each bug: the words in which it must be caught, its file, and the changes that make it.
MUTATIONS = {
    "a lens is never retried": (
        "failed with attempts to spare",
        "actors/lens_worker.py",
        {"last.attempts < MAX_ATTEMPTS": "False"},
    ),
    "a lens is retried too often": (
        "too many attempts",
        "actors/lens_worker.py",
        {"last.attempts < MAX_ATTEMPTS": "last.attempts <= MAX_ATTEMPTS"},
    ),
    "a text is acknowledged before its commit": (
        "an acknowledged entry was lost",
        "actors/capture.py",
        {
            "await context.store.write(_save_typed, typed, from_draft)": (
                "[queue.Entry(new_id(), text, at, 'typed', 'witness') for text, at, _ in typed]"
            ),
            "            context.bells[Stage.READING].ring()": (
                "        await context.store.write(queue.entries.save, saved)\n"
                "        context.bells[Stage.READING].ring()"
            ),
        },
    ),
    "audio is deleted before its transcript's commit": (
        "an acknowledged entry was lost",
        "actors/foreground.py",
        {"    glance = await": "    context.audio_files.delete(recording.id); glance = await"},
    ),
    "the channel of captures has no bound": (
        "exceeds its bound",
        "engine.py",
        {"(CAPTURES_HELD)": "(float('inf'))"},
    ),
    "a reading is kept though its entry was edited": (
        "a stale or rubbish reading was kept",
        "actors/resolver.py",
        {
            "queue.claimed(db, owner)": "entries.select(db, 'ORDER BY instant')",
            "job.texts.get(entry.id) == entry.text": "entry.id in job.texts",
        },
    ),
    "a re-eval is accepted though its entry was edited": (
        "a stale or rubbish reading was kept",
        "store/revisions.py",
        {"entry.text != text or entry.status is not Status.DONE": "False"},
    ),
}


def verdict(file, changes):
    """The first failure with these changes made, or "" if the seeds all pass."""
    with tempfile.TemporaryDirectory(prefix="vestige-mutant-") as copy:
        for folder in ("vestige", "tests"):
            shutil.copytree(ROOT / folder, Path(copy, folder))
        path = Path(copy, "vestige", file)
        code = path.read_text()
        for before, after in changes.items():
            assert code.count(before) == 1, f"{file} has changed, so its mutation must too"
            code = code.replace(before, after)
        path.write_text(code)
        first = (
            "from tests.simulation.world import SEEDS_IN_CI, failure;"
            "print(next(filter(None, map(failure, range(SEEDS_IN_CI))), ''), end='')"
        )
        return subprocess.check_output([sys.executable, "-c", first], cwd=copy, text=True)


def main():
    missed = False
    for bug, (sign, *change) in MUTATIONS.items():
        why = verdict(*change)
        missed |= sign not in why
        print("caught" if sign in why else "MISSED", f"{bug}. {why.partition(':')[0]}", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
