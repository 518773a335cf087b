"""One spelling for each tag in a diary: the one that it had first."""

from collections.abc import MutableMapping

from msgspec.structs import replace

from vestige.core.reading.readings import Reading, Tag
from vestige.core.words import tag_key


def keys_in(reading: Reading) -> list[str]:
    """Return the spelling-independent keys of a reading's tags and of its commitments' topics."""
    names = [tag.name for tag in reading.tags.value or ()]
    names += [item.topic for item in reading.items if item.topic]
    commitment = reading.commitment.value
    return [tag_key(name) for name in (*names, commitment and commitment.topic) if name]


def respell(reading: Reading, spellings: MutableMapping[str, str]) -> Reading:
    """Respell a reading's tags and topics as `spellings` has them by key, adding new ones to it.

    Tags that come out alike are merged, and those that count are put first.
    """

    def spelled(name: str) -> str:
        return spellings.setdefault(tag_key(name), name)

    if reading.tags.value:
        tags: dict[str, Tag] = {}
        for tag in (*reading.counted_tags, *reading.candidate_tags):
            tags.setdefault(name := spelled(tag.name), replace(tag, name=name))
        reading = replace(reading, tags=replace(reading.tags, value=tuple(tags.values())))
    if (commitment := reading.commitment.value) and commitment.topic:
        commitment = replace(commitment, topic=spelled(commitment.topic))
        reading = replace(reading, commitment=replace(reading.commitment, value=commitment))
    if any(item.topic for item in reading.items):
        items = (replace(item, topic=item.topic and spelled(item.topic)) for item in reading.items)
        reading = replace(reading, items=tuple(items))
    return reading
