"""The user's word over the lenses': corrections, confirmations, and what a re-eval would change."""

import datetime as dt
import re
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry, Status
from vestige.core.errors import Refused
from vestige.core.items import settling
from vestige.core.items.chips import chip_words
from vestige.core.items.edits import relabel_own_episodes, replace_item
from vestige.core.items.shapes import item_lists
from vestige.core.lessons import PhraseRule, SameTags
from vestige.core.reading.care import final_care
from vestige.core.reading.convergence import apply_goblin_hours, resolve
from vestige.core.reading.readings import (
    QUORUM,
    Care,
    Commitment,
    Field,
    FlagKind,
    ItemKind,
    Label,
    Lens,
    LensReading,
    Reading,
    Tag,
    Verdict,
)
from vestige.core.settings import SmallHours, parse_choice
from vestige.core.tags.rules import without_rules
from vestige.core.tags.spelling import was_edited_out
from vestige.core.words import MAX_NAME, stem, tag_key, tag_name, words

T = TypeVar("T")

MAX_TAGS = 50


class Correction(Struct, frozen=True, omit_defaults=True):
    """The user's changes to a reading. None leaves a field alone; an empty value clears it."""

    label: str | None = None
    tags: tuple[str, ...] | None = None
    state_tags: tuple[str, ...] = ()
    tone: str | None = None
    commitment: str | None = None
    topic: str | None = None
    quiet: bool | None = None


class Reeval(Struct, frozen=True):
    """A second reading of an entry. Nothing has changed until it is accepted."""

    entry: str
    text: str
    lenses: dict[Lens, LensReading]
    old: Reading
    new: Reading
    date: dt.date  # the entry's

    @property
    def diff(self) -> dict[str, tuple[Any, Any]]:
        """The old and new value of each field that differs."""
        before, after = fields_of(self.old), fields_of(self.new)
        return {name: (was, after[name]) for name, was in before.items() if was != after[name]}

    @property
    def shown_diff(self) -> dict[str, tuple[Any, Any]]:
        """The diff for a person: items as chips, and no flags, which are too often wrong."""

        def chips(reading: Reading) -> list[str]:
            said = (chip_words(item, self.date) for item in reading.counted_items)
            label = reading.label.value
            return [words for words in said if not label or words != label.shown]

        def unflagged(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: unflagged(verdict) for name, verdict in value.items()}
            return Verdict.CONSENSUS if value is Verdict.CONSENSUS_WITH_CONFLICT else value

        sides = {name: (unflagged(old), unflagged(new)) for name, (old, new) in self.diff.items()}
        sides["items"] = chips(self.old), chips(self.new)
        hidden = ("flags", *item_lists(()))
        return {name: (a, b) for name, (a, b) in sides.items() if name not in hidden and a != b}


def correct(entry: Entry, correction: Correction) -> Entry:
    """Return an entry with the user's corrections, marking each field given as the user's.

    Their own episodes and edited commitments change to match. An invalid value is refused, such as
    an unknown label, a tone of two words, or a commitment that isn't in the text.
    """
    reading, changes = entry.reading, dict[str, object]()
    if (label := correction.label) is not None:
        chosen = changes["label"] = parse_choice(Label, label) if label.strip() else None
        entry = relabel_own_episodes(entry, chosen)
    if correction.tags is not None:
        reading = _with_own_tags(
            reading, _parse_tags(correction.tags, correction.state_tags, reading)
        )
    if (tone := correction.tone) is not None:
        if len(tone.split()) > 1:
            raise Refused("errors.long_tone", tone=tone)
        changes["tone"] = parse_name(tone) or None
    if correction.commitment is not None or correction.topic is not None:
        said = changes["commitment"] = _parse_commitment(entry, correction)
        entry = _with_first_commitment(entry, said)
    if correction.quiet is not None:
        gentlest = reading.care.value if reading.quiet else Care.QUIET
        changes["care"] = gentlest if correction.quiet else Care.PLAIN
    fields = {name: Field(value, Verdict.USER) for name, value in changes.items()}
    return replace(entry, reading=replace(reading, **fields))


def without_edited_out(old_text: str, entry: Entry) -> Entry:
    """Take from the user's tags and tone any that the old text had and the entry's now lacks."""

    def stays(name: str) -> bool:
        return not was_edited_out(name, old_text, entry.text)

    reading = without_rules(entry.reading)
    tags = reading.tags.value and tuple(tag for tag in reading.tags.value if stays(tag.name))
    tone = reading.tone if not reading.tone.value or stays(reading.tone.value) else Field()
    reading = replace(reading, tags=replace(reading.tags, value=tags), tone=tone)
    return replace(entry, reading=reading, imported_tags=tuple(filter(stays, entry.imported_tags)))


def confirm(entry: Entry) -> Entry:
    """Return an entry with its candidate label, tags, tone and items accepted as the user's.

    The commitment field is accepted only if the entry is light. The tags are those from before any
    tag rule, so the rules must be applied again.
    """

    def settled(field: Field[T]) -> Field[T]:
        return Field(field.value, Verdict.USER) if field.verdict is Verdict.CANDIDATE else field

    reading = without_rules(entry.reading)
    tags = reading.tags
    if reading.candidate_tags:
        tags = Field(
            tuple(replace(t, verdict=Verdict.USER) for t in tags.value or ()), Verdict.USER
        )
    confirmed = replace(
        reading,
        label=settled(reading.label),
        tags=tags,
        tone=settled(reading.tone),
        commitment=settled(reading.commitment) if reading.light else reading.commitment,
    )
    for item in reading.items:
        if not item.verdict.counts:
            entry = replace_item(entry, item, item)
    return replace(entry, reading=confirmed)


def final_reading(entry: Entry, hours: SmallHours | None) -> Reading:
    """Compute an entry's reading and items anew from its lenses, keeping the user's corrections.

    Learned rules, imported tags and Goblin Hours are applied; tag rules aren't. A quiet entry loses
    its flags, its cue and any commitment field that isn't the user's.
    """
    lenses = advised(entry)
    voted = _with_kept_rules(resolve(entry.text, lenses), entry) if lenses else Reading()
    items = settling.lens_items(entry, lenses, voted)
    voted = replace(voted, label=settling.dominant_label(voted.label, items))
    old = without_rules(entry.reading)
    own = {
        name: field
        for name in ("label", "tags", "tone", "commitment")
        if (field := getattr(old, name)).verdict is Verdict.USER
    }
    if old.commitment.value and old.commitment.value.quote not in entry.text:
        own.pop("commitment", None)  # its words were edited away
    reading = replace(voted, care=final_care(entry, voted.care.value), **own)
    reading = replace(reading, declined_tags=old.declined_tags)
    if entry.imported_tags and "tags" not in own:
        reading = _with_imported_tags(reading, entry.imported_tags)
    if "label" in own and reading.label.value != voted.label.value:
        reading = replace(reading, cue=None)  # it shows another label
    if "commitment" in own:
        reading = without_flag(reading, FlagKind.VAGUE_COMMITMENT)
    if reading.quiet:
        none = own.get("commitment", Field(None, Verdict.CONSENSUS))
        reading = replace(reading, commitment=none, flags=(), cue=None)
    if entry.status is Status.DONE:
        reading = replace(reading, label=apply_goblin_hours(reading.label, entry.moment, hours))
    if hours is None:
        items = [item for item in items if item.label is not Label.GOBLIN_HOURS]
    items = settling.with_edits(items, entry.item_edits, entry.text)
    items = settling.with_label(items, reading.label, voted.label.value, entry.moment)
    return settling.with_commitments(reading, items, entry)


def without_flag(reading: Reading, kind: FlagKind) -> Reading:
    """Return the reading with any flags of one kind removed."""
    return replace(reading, flags=tuple(flag for flag in reading.flags if flag.kind is not kind))


def fields_of(reading: Reading) -> dict[str, Any]:
    """Return a reading's fields under the names that JSON output and diffs use."""
    verdicts = {
        name: getattr(reading, name).verdict for name in ("label", "tags", "tone", "commitment")
    }
    return {
        "label": reading.label.value,
        "tags": [tag.name for tag in reading.counted_tags],
        "state_tags": [tag.name for tag in reading.counted_tags if tag.state],
        "candidate_tags": [tag.name for tag in reading.candidate_tags],
        "tone": reading.tone.value,
        "commitment": reading.commitment.value,
        **item_lists(reading.counted_items),
        "confidence": verdicts,
        "flags": list(reading.flags),
        "care": reading.care.value or Care.PLAIN,
        "quiet": reading.quiet,
    }


def find_quote(text: str, typed: str) -> str | None:
    """Find typed words in a text, ignoring case and spacing, and return the text's own spelling."""
    if typed.strip() in text:
        return typed.strip()
    loose = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in typed.split())
    found = re.search(loose, text, re.IGNORECASE)
    return found[0] if found else None


def _with_imported_tags(reading: Reading, names: tuple[str, ...]) -> Reading:
    """Put the tags that an entry had in another app before the lenses' own, as the user's."""
    theirs = _parse_tags(tuple(name[:MAX_NAME] for name in names[:MAX_TAGS]), (), reading)
    keys = {tag_key(tag.name) for tag in theirs}
    others = (tag for tag in reading.tags.value or () if tag_key(tag.name) not in keys)
    return replace(reading, tags=replace(reading.tags, value=(*theirs, *others)))


def parse_name(text: str) -> str:
    """Normalise a typed tag, tone or topic, refusing one that is too long."""
    if len(text) > MAX_NAME:
        raise Refused("errors.long_name", start=text[:20], limit=MAX_NAME)
    return tag_name(text)


def _parse_tags(
    names: tuple[str, ...], states: tuple[str, ...], reading: Reading
) -> tuple[Tag, ...]:
    """Turn typed names and states into the user's tags, without duplicates. Refuse too many.

    A name that `reading` has as a state tag stays one.
    """
    if len(names) + len(states) > MAX_TAGS:
        raise Refused("errors.many_tags", limit=MAX_TAGS)
    known = [tag.name for tag in reading.tags.value or () if tag.state]
    state_keys = {tag_key(name) for name in (*states, *known)}
    tags: dict[str, Tag] = {}
    for typed in (*names, *states):
        if name := parse_name(typed):
            key, written = tag_key(name), " ".join(typed.split()).lstrip("#@")
            plain = written == name or not written.isprintable()
            tags.setdefault(
                key, Tag(name, Verdict.USER, key in state_keys, None if plain else written)
            )
    return tuple(tags.values())


def _with_own_tags(reading: Reading, typed: tuple[Tag, ...]) -> Reading:
    """Give a reading the user's tags. One that a rule gave it, and they left out, stays off."""
    had = {tag_key(tag.name) for tag in without_rules(reading).tags.value or ()}
    given = {tag_key(tag.name) for tag in reading.counted_tags} - had
    declined = (given | {*reading.declined_tags}) - {tag_key(tag.name) for tag in typed}
    return replace(
        reading,
        tags=Field(typed, Verdict.USER),
        tags_before_rules=None,
        declined_tags=tuple(sorted(declined)),
    )


def _with_first_commitment(entry: Entry, said: Commitment | None) -> Entry:
    """Edit an entry's commitment items to match `said`, the corrected commitment field.

    It does so only if the user has edited such an item before, since those edits decide the field.
    """
    if all(edit.kind is not ItemKind.COMMITMENT for edit in entry.item_edits):
        return entry
    wanted = settling.with_own_commitment(entry.reading.items, said, entry)
    for item in entry.reading.items:
        entry = entry if item in wanted else replace_item(entry, item, None)
    for item in wanted:
        entry = entry if item in entry.reading.items else replace_item(entry, None, item)
    return entry


def _parse_commitment(entry: Entry, correction: Correction) -> Commitment | None:
    """Build the corrected commitment, or None to clear it. Refuse a quote that the entry lacks.

    With no quote given, the old one stays. With no topic, it takes the old topic or a tag, if the
    quote has its words. A topic with no quote at all is refused.
    """
    old = entry.reading.commitment.value
    typed = correction.commitment if correction.commitment is not None else old and old.quote
    if not typed or not typed.strip():
        if correction.topic:
            raise Refused("errors.topic_alone")
        return None
    found = find_quote(entry.text, typed)
    if found is None:
        raise Refused("errors.not_a_quote", quote=typed[:60])
    if correction.topic is not None:
        return Commitment(found, parse_name(correction.topic) or None)
    known = [old.topic] if old and old.topic else []
    known += [tag.name for tag in entry.reading.tags.value or () if not tag.state]
    said = set(map(stem, words(found)))
    topics = (name for name in known if said.issuperset(map(stem, words(name))))
    return Commitment(found, next(topics, None))


def advised(entry: Entry) -> dict[Lens, LensReading]:
    """Return an entry's lens readings, with learned rules' label and tags put into Inferential's.

    These go to the vote. What Inferential itself said stays in the entry.
    """
    read = entry.lenses.get(Lens.INFERENTIAL)
    if read is None:
        return entry.lenses
    for advice in entry.advice:
        match advice.lesson:
            case PhraseRule(label=label) if label is not read.label:
                read = replace(read, label=label, cue=advice.quote)
            case SameTags(name=name):
                read = replace(read, tags=(*read.tags, name))
    return entry.lenses | {Lens.INFERENTIAL: read}


def _with_kept_rules(voted: Reading, entry: Entry) -> Reading:
    """Apply an entry's learned rules to its vote, if Inferential and another lens could read it.

    A rule's label is used if none counts, or only Brain Dump, which says just that the lenses saw
    no episode. A rule's tag that was a candidate comes to count.
    """
    if voted.foreign or len(entry.lenses) < QUORUM or Lens.INFERENTIAL not in entry.lenses:
        return voted
    for advice in entry.advice:
        match advice.lesson:
            case PhraseRule(label=label) if voted.label.counted in {None, Label.BRAIN_DUMP} - {
                label
            }:
                voted = replace(voted, label=Field(label, Verdict.RULE), cue=advice.quote)
            case SameTags(name=name) if name in (tag.name for tag in voted.candidate_tags):
                tags = tuple(
                    replace(tag, verdict=Verdict.RULE) if tag.name == name else tag
                    for tag in voted.tags.value or ()
                )
                counting = voted.tags.verdict if voted.counted_tags else Verdict.RULE
                voted = replace(voted, tags=Field(tags, counting))
    return voted
