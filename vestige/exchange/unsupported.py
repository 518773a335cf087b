"""Saying what a file is when it can't be imported, and what to give instead."""

import codecs
import re

from vestige.exchange.bundle import BundleFile, Unreadable
from vestige.wording import say

# Matched at the start of a file. Each name is a line of the wording's `imports.instead`.
_SIGNS = {
    "encrypted": rb"gAAAAA[\w=-]{40}|JRNLv3|-----BEGIN (?:PGP MESSAGE|AGE )|age-encryption\.org/",
    "day_one_text": rb"\s*\tDate:\t",
    "day_one_classic": rb"<\?xml.{0,400}<plist.*<key>(?:Creation Date|Entry Text)</key>",
    "day_one_csv": rb'"?uuid"?,"?date"?,',
    "jrnl_xml": rb"<\?xml[^>]*>\s*<journal>",
    "keep_html": rb'\s*<.*(?:<div class="note\b[^>]*>\s*<div class="heading"|\.note \.heading)',
    "daylio_no_header": rb'"?\d{4}[-\d"]{0,7}(?:[,;\t][^,;\t\n]+){2}[,;\t]"?\d\d?:\d\d',
    "activitywatch": rb'\s*\{\s*"buckets"\s*:',
    "database": rb"SQLite format 3\0",
    "pdf": rb"%PDF-",
}
_SIGN = re.compile(b"|".join(b"(?P<%b>%b)" % (k.encode(), v) for k, v in _SIGNS.items()), re.DOTALL)


def identify(file: BundleFile) -> str | None:
    """Return a line that says what a known file is and what to export instead, or None."""
    sign = _SIGN.match(file.head)
    return sign and say(f"imports.instead.{sign.lastgroup}")


def diagnose(file: BundleFile) -> str:
    """Return a line that says why no format recognised a file."""
    try:
        if not (head := file.head.strip()):
            return say("imports.why.empty")
        if known := identify(file):
            return known
        if head.startswith((b"PK\3\4", b"\x1f\x8b")):
            return say("imports.why.inner_zip")
        codecs.getincrementaldecoder("utf-8")().decode(head)
        if b"\0" in head:
            return say("imports.why.binary", known=say("imports.known"))
        if head.startswith(b"{"):
            file.json_object()
        elif file.suffix == ".json" and head.startswith(b"["):
            file.json_array()
    except UnicodeDecodeError:
        return say("imports.why.binary", known=say("imports.known"))
    except Unreadable as error:
        return str(error)
    return say("imports.why.unknown", known=say("imports.known"))
