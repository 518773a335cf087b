"""The formats that can be imported, one to a module.

Each has `recognises(file)`, and `read(file, importer)`, which yields entries and skipped records.
To add a format, write those two and list the module in `FORMATS`.
"""

from vestige.exchange.formats import (
    android,
    apple_journal,
    daily_notes,
    day_one,
    daylio,
    daylio_backup,
    diarium,
    journey,
    jrnl_json,
    jrnl_text,
    jrnl_yaml,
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
    "journey": journey,
    "diarium": diarium,
    "apple_journal": apple_journal,
    "jrnl_json": jrnl_json,
    "daylio": daylio,
    "daylio_backup": daylio_backup,
    "jrnl_yaml": jrnl_yaml,
    "jrnl_text": jrnl_text,
    "jsonl": jsonl,
    "daily_notes": daily_notes,
    "memos": memos,
}
