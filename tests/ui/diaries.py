"""Files for the app to import."""

import datetime as dt
import json


def write_diary(path, *texts, broken=()):
    """JSON Lines, one entry a day up to last week, and then the `broken` lines as they are."""
    last = dt.datetime.now().astimezone().date() - dt.timedelta(7)
    dated = ((text, last - dt.timedelta(ago)) for ago, text in enumerate(reversed(texts)))
    lines = [json.dumps({"text": text, "at": f"{day}T12:00"}) for text, day in dated]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([*lines, *broken]))
