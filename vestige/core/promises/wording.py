"""A promise in words, for the app and the CLI. Nothing here says that one is late or unkept."""

import datetime as dt

from vestige.core.moments import short_date, weekday_name
from vestige.core.promises.rows import Mention, Promise
from vestige.wording import say


def heading(promise: Promise) -> str:
    """Return the heading that a promise is listed under: its person, or the words for nobody."""
    return promise.person or say("promises.nobody")


def wording(promise: Promise, mention: Mention) -> str:
    """Return the words in which a promise was made, or else its topic."""
    if mention.quote:
        return f"“{mention.quote}”"
    return (promise.topic or say("promises.unworded")).replace("-", " ")


def standing(promise: Promise, today: dt.date) -> str:
    """Say how and when a promise was closed, or else when it is due. With neither, return ""."""
    if promise.closed:
        return say(f"promises.closed.{promise.state}", date=short_date(promise.closed, today))
    if due := promise.due:
        return say("promises.due", weekday=weekday_name(due)[:3], date=short_date(due, today))
    return ""
