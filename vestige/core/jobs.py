"""The work that passes between the dispatcher, the lens workers and the resolver."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.convergence import QUORUM
from vestige.core.entries import Entry, Status
from vestige.core.profiles import Choice
from vestige.core.reading import Known, Lens, LensReading

MAX_INTERRUPTIONS = 5


class Job(Struct, frozen=True):
    """Entries to be read together: the text of each, by id."""

    texts: dict[str, str]
    profile: Choice = Choice()  # for all three lenses, whatever is chosen meanwhile
    known: tuple[Known, ...] = ()


class Attempted(Struct, frozen=True):
    """How one lens fared with one entry. There is no reading if every attempt failed."""

    reading: LensReading | None
    attempts: int = 1
    error: str | None = None


class LensResults(Struct, frozen=True):
    job: Job
    lens: Lens
    results: dict[str, Attempted]


def with_results(entry: Entry, results: Mapping[Lens, Attempted]) -> Entry:
    """The entry once the lenses are through with it. It has failed if too few survived to vote."""
    lenses = {lens: reading for lens in Lens if (reading := results[lens].reading)}
    worst = max(results.values(), key=lambda result: (result.attempts, result.reading is None))
    return replace(
        entry,
        lenses=lenses,
        status=Status.DONE if len(lenses) >= QUORUM else Status.FAILED,
        attempts=worst.attempts,
        last_error=worst.error,
    )


def describe(error: BaseException) -> str:
    """A failure in one short line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:200]
