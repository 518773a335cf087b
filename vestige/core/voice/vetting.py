"""The stricter guard for a line that a model wrote.

Lists of banned phrases hold frames to the rules, but a model can put any thought in other words,
and the entry before it could be a grave one. So its line must have one of a few listed forms.
"""

import re

from vestige.wording import lookup


def has_listed_shape(line: str, form: str) -> bool:
    """Whether the whole line has one of the shapes in lexicon.toml for its form."""
    questions = lookup("lexicon.questions").values()
    shapes = questions if form == "follow_up" else lookup(f"lexicon.shapes.{form}")
    return any(re.fullmatch(shape, line, re.IGNORECASE) for shape in shapes)
