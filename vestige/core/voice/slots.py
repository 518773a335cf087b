"""The words of an entry that a frame may quote. docs/internals/voice.md says what each slot holds.

A lens may take a grave entry for a light one, so no slot holds whatever a lens marked. Each holds
only words that are also recognised, from lists, as an everyday matter.
"""

from vestige.core.reading.readings import Commitment, Fact, FactKind
from vestige.core.voice.excerpts import phrase_regex, widen_to_clause
from vestige.core.voice.tasks import is_ordinary_task, names_a_time


def slots_of(text: str, commitment: Commitment | None, fact: Fact | None) -> dict[str, str]:
    """Return the words that templates may quote from an entry, by slot: task, sleep or meal."""
    slots = {}
    task = widen_to_clause(commitment.quote, text) if commitment else None
    if task and is_ordinary_task(task):
        slots["task"] = task
    stated = fact and fact.kind is not FactKind.TIME and widen_to_clause(fact.quote, text)
    if fact and stated and (found := phrase_regex(f"facts.{fact.kind}").search(stated)):
        slots[fact.kind.value] = found[0]
    return slots


def undated_pools(task: str, text: str) -> list[str]:
    """Return the pools of templates for a task with no day or hour, or none if it has one."""
    sentence_start = max(text.rfind(mark, 0, text.find(task)) for mark in ".!?\n") + 1
    if names_a_time(text[sentence_start:]):
        return []
    return (
        ["vague_task", "undated_task"]
        if phrase_regex("vague_time").search(task)
        else ["undated_task"]
    )
