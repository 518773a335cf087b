"""The formats that can be imported, one to a module.

Each has `recognises(file)`, and `read(file, importer)`, which yields entries and skipped records.
To add a format, write those two and list the module in `FORMATS`.
"""

from vestige.exchange.formats import (
    android,
    daily_notes,
    day_one,
    daylio,
    jrnl_json,
    jrnl_text,
    jsonl,
    keep,
    memos,
    own,
)
from vestige.exchange.records import Format

# In the order they are asked: an export claims its Markdown and its audio before the last two look.
FORMATS: dict[str, Format] = {
    "vestige": own,
    "android": android,
    "day_one": day_one,
    "keep": keep,
    "jrnl_json": jrnl_json,
    "daylio": daylio,
    "jrnl_text": jrnl_text,
    "jsonl": jsonl,
    "daily_notes": daily_notes,
    "memos": memos,
}
