"""What a label can be compared with: a fact of the day, a tag, or another label."""

from enum import StrEnum

from vestige.core.days.day import Day, DayItem
from vestige.core.errors import Refused
from vestige.core.reading.readings import Item, ItemKind, Label, SleepQuality
from vestige.core.settings import parse_choice
from vestige.core.words import kebab

SHORT_SLEEP_HOURS = 6
TAG_PREFIX, LABEL_PREFIX = "tag:", "label:"


class FactFactor(StrEnum):
    """The factors that rest on a day's facts. The values are hashed into ids."""

    SHORT_SLEEP = "short-sleep"
    NO_DOSE = "no-dose"
    NO_MEAL = "no-meal"
    EXERCISE = "exercise"
    ALCOHOL = "alcohol"
    CAFFEINE = "caffeine"


FACT_KINDS: dict[str, ItemKind] = {
    FactFactor.SHORT_SLEEP: ItemKind.SLEEP,
    FactFactor.NO_DOSE: ItemKind.DOSE,
    FactFactor.NO_MEAL: ItemKind.MEAL,
    FactFactor.EXERCISE: ItemKind.EXERCISE,
    FactFactor.ALCOHOL: ItemKind.ALCOHOL,
    FactFactor.CAFFEINE: ItemKind.CAFFEINE,
}


def tag_of(factor: str | None) -> str | None:
    """Return the tag of a factor such as "tag:standup", or None for any other."""
    return factor.removeprefix(TAG_PREFIX) if factor and factor.startswith(TAG_PREFIX) else None


def label_of(factor: str | None) -> Label | None:
    """Return the label of a factor such as "label:crashed", or None for any other."""
    is_label = factor and factor.startswith(LABEL_PREFIX)
    return Label(factor.removeprefix(LABEL_PREFIX)) if factor and is_label else None


def parse_episode_label(typed: str) -> Label:
    """Parse a label that a day can have, which is any but Brain Dump."""
    if (label := parse_choice(Label, typed)) is Label.BRAIN_DUMP:
        raise Refused("days.errors.brain_dump")
    return label


def parse_factor(typed: str) -> str:
    """Return a typed factor in its one spelling, or refuse it."""
    prefix, colon, name = typed.strip().lower().partition(":")
    if prefix + colon == LABEL_PREFIX:
        return LABEL_PREFIX + parse_episode_label(name)
    if prefix + colon == TAG_PREFIX and kebab(name) and name.isprintable():
        return TAG_PREFIX + kebab(name)
    if not colon and kebab(prefix) in FACT_KINDS:
        return kebab(prefix)
    raise Refused("days.errors.bad_factor", text=typed, known=", ".join(FactFactor))


def stated_sleep(day: Day) -> list[DayItem]:
    """Return the day's sleep, if its length or its quality was stated."""
    sleeps = (each for each in day.facts if each.item.kind is ItemKind.SLEEP)
    return [each for each in sleeps if each.item.hours is not None or each.item.quality]


def is_under_hours(sleep: Item) -> bool:
    """Whether a night's stated length makes it short."""
    return sleep.hours is not None and sleep.hours < SHORT_SLEEP_HOURS


def is_short_sleep(sleep: Item) -> bool:
    """Whether a night counts as short: by its stated length, or because it was called poor."""
    return is_under_hours(sleep) or sleep.quality is SleepQuality.POOR


def facts_for(factor: FactFactor, day: Day) -> list[DayItem]:
    """Return the facts by which a day has a factor, or none if it doesn't.

    No-dose needs every stated dose of the main medicine to have been missed.
    """
    facts = [each for each in day.facts if each.item.kind is FACT_KINDS[factor]]
    match factor:
        case FactFactor.SHORT_SLEEP:
            return [each for each in facts if is_short_sleep(each.item)]
        case FactFactor.NO_DOSE:
            doses = [each for each in facts if each.of_medicine]
            return doses if all(each.item.taken is False for each in doses) else []
        case FactFactor.NO_MEAL:
            return [each for each in facts if not each.item.taken]
    return [each for each in facts if each.item.taken is not False]
