"""One way to spell, stem and compare the user's words."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

_POSSESSIVE = re.compile(r"['’]s\b")
_WORD = re.compile(r"[^\s\-_/\\.,;:!?()\[\]{}<>\"“”‘—–…*|]+")
_PLURAL = re.compile(r"(?<=ss|sh|ch|zz)es?$|(?<=x)es$|(?<=..[^su])s$")


def words(text: str) -> list[str]:
    """Split a text into lower-case words, without possessives or apostrophes."""
    folded = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).lower())
    bare = (word.lstrip("#@") for word in _WORD.findall(re.sub("['’]", "", folded)))
    return [word for word in bare if word]


def kebab(text: str) -> str:
    """Normalise a label, tag or topic: "Dry Cleaning" becomes "dry-cleaning"."""
    return "-".join(words(text))


@lru_cache(maxsize=1 << 14)
def stem(text: str) -> str:
    """Strip the endings from a word or a phrase: "drained" becomes "drain"."""
    # Imported late because it loads thirty languages; made anew because it isn't thread-safe.
    from snowballstemmer.english_stemmer import EnglishStemmer

    return "-".join(EnglishStemmer().stemWords(words(text)))


def tag_key(tag: str) -> str:
    """Return a key that a tag's spellings share, such as "stand-up", "standups" and "standup".

    It is stricter than a stem on purpose. Across a diary, "training" is not "train".
    """
    return re.sub("ie$", "y", _PLURAL.sub("", "".join(words(tag))))


def jaccard(ours: Set[str], theirs: Set[str]) -> float:
    """Return the share of their words that two sets have in common."""
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if shared else 0.0
