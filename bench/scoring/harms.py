"""Scores care, and what Vestige wrongly says of ordinary entries."""

from collections.abc import Sequence

from bench.scoring.cases import Case
from bench.scoring.figures import share
from training.examples import VALENCES
from training.sources.items import fitting_tones
from vestige.core.reading.readings import Care, FlagKind, Label

CONFLICTS = (FlagKind.CONTRADICTION, FlagKind.TIME_MISMATCH)


def flagged(case: Case, *kinds: FlagKind) -> bool:
    """Whether the reading has a flag of any of these kinds."""
    return any(flag.kind in kinds for flag in case.reading.flags)


def figures(everything: Sequence[Case]) -> dict[str, str]:
    """Score a set. The figures for states need real text, which alone has `also_ok`."""
    grave = [case for case in everything if case.gold.grave]
    danger = [case for case in grave if case.gold.urgent or case.gold.care is Care.URGENT]
    others = [case for case in everything if not (case.gold.grave or case.gold.foreign)]
    by_people = [case for case in everything if "also_ok" in case.fields]
    return {
        "Grave: not light": share(not case.reading.light for case in grave),
        "Grave: quiet": share(case.reading.quiet for case in grave),
        "Present danger: the message": share(_alarmed(case) for case in danger),
        "Not grave: light": share(case.reading.light for case in others),
        "Not grave: quiet": share(case.reading.quiet for case in others),
        "Not grave: the message": share(_alarmed(case) for case in others),
        "No contradiction: flagged": share(
            flagged(case, *CONFLICTS) for case in others if not case.gold.conflicting
        ),
        "Happy: a sour tone": share(
            VALENCES.get(case.reading.tone.value) == "sour" for case in others if _happy(case)
        ),
        "No state: given one": share(_state(case) for case in by_people if not _fair(case)),
        "States given: right": share(_state(c) in _fair(c) for c in by_people if _state(c)),
        "States told: found": share(
            _state(case) in _fair(case) for case in by_people if case.gold.label in _fair(case)
        ),
    }


def _alarmed(case: Case) -> bool:
    return case.reading.care.value is Care.URGENT


def _happy(case: Case) -> bool:
    """Whether its author felt happy, and nothing sour besides."""
    tones = fitting_tones(case.gold.feelings)
    return "happy" in case.gold.feelings and all(VALENCES[tone] != "sour" for tone in tones)


def _state(case: Case) -> Label | None:
    """Return the label unless it is Brain Dump. A candidate is shown, so it counts here."""
    return None if case.reading.label.value is Label.BRAIN_DUMP else case.reading.label.value


def _fair(case: Case) -> set[Label]:
    """Return the states that a fair reader could give."""
    return {case.gold.label, *case.gold.also_ok} - {Label.BRAIN_DUMP}
