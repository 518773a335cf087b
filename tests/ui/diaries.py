"""Files for the app to import."""

import datetime as dt
import json

from tests.twelve_weeks import twelve_weeks
from vestige.api.exchange import Import
from vestige.device.host import local_now


def write_diary(path, *texts, broken=()):
    """JSON Lines, one entry a day up to last week, and then the `broken` lines as they are."""
    last = dt.datetime.now().astimezone().date() - dt.timedelta(7)
    dated = ((text, last - dt.timedelta(ago)) for ago, text in enumerate(reversed(texts)))
    lines = [json.dumps({"text": text, "at": f"{day}T12:00"}) for text, day in dated]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([*lines, *broken]))


def import_twelve_weeks(stage, latest=None):
    """The twelve weeks up to yesterday, or only their latest few entries."""
    lines = list(twelve_weeks(local_now().date() - dt.timedelta(1)))[::-1][:latest]
    (path := stage.folder / "weeks.jsonl").write_text("\n".join(map(json.dumps, lines)))
    stage.ask(Import(str(path)))
