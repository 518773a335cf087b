"""Putting the user's names and medicines where Whisper misheard them. Pure.

A phrase is first heard without the list. Only if Whisper was unsure of something that sounds like
a listed word is it heard again, prompted with that word. The second hearing is taken only where it
has the listed word in place of that doubt, so the list can't change the rest of the phrase. A
wild guess that is still very like a listed word gets a last hearing, prompted with that word in
its place in the phrase.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches

from vestige.models.speech.guesses import Word

_MOST_PIECES = 3  # "Vyvanse" may come out as "vie van's" or "five and"
_MOST_CHANGED = 5  # a mishearing takes sounds from its neighbours: "viven slate"
_MOST_PROMPTED = 5

_UNSURE, _LOST = 0.45, 0.2  # a word's probability
_CLOSE, _ALIKE, _AKIN = 0.85, 0.65, 0.3  # how alike two sounds are
_NEARLY_SPELT, _PARTLY_SPELT = 0.75, 0.4

# The spellings of each family of consonants. Irish bh and mh are a v.
_CONSONANTS = re.compile(
    "(?P<f>bh|mh|ph|[bfpv])|(?P<s>t?[cs]h|c(?=[eiy])|[jsxz])|(?P<t>th|[dt])"
    "|(?P<k>g(?!h)|ck|[ckq])|(?P<n>ng|[mn])|(?P<l>l)|(?P<r>r)"
)
_EDGES = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", re.DOTALL)


class ListedWords:
    """The listed words, and how each sounds."""

    def __init__(self, listed: Sequence[str] = ()) -> None:
        self._spellings = {_key(word): word for word in listed if _key(word)}
        self._sounds = {word: _sound(key) for key, word in self._spellings.items()}

    def suspects(self, heard: Sequence[Word]) -> list[str]:
        """Return the listed words that may have been misheard in `heard`, likeliest first."""
        likeness: dict[str, float] = {}
        for run in (heard[place] for place in _runs(len(heard))):
            if self._open_to_doubt(run):
                least = _AKIN if _least_probability(run) < _LOST else _ALIKE
                for word, sound, spelt in self._like(run, least):
                    likeness[word] = max(sound + spelt, likeness.get(word, 0))
        return sorted(likeness, key=likeness.__getitem__, reverse=True)[:_MOST_PROMPTED]

    def proposal(self, heard: Sequence[Word]) -> str:
        """Return a prompt: the text, with very unsure words swapped for like-sounding listed ones.

        It is "" if none is swapped. Whisper is quick to copy such a prompt, so only the closest
        matches count.
        """
        matches = [
            (sound + spelt, place.start, place.stop, word)
            for place in _runs(len(heard))
            if _least_probability(run := heard[place]) < _LOST and not self._has_listed(run)
            for word, sound, spelt in self._like(run, _CLOSE)
            if spelt >= _PARTLY_SPELT
        ]
        changed: dict[int, str] = {}
        for _, start, end, word in sorted(matches, reverse=True):
            if changed.keys().isdisjoint(range(start, end)):
                changed |= dict.fromkeys(range(start, end), "")
                changed[start] = word + _parts(heard[end - 1].text)[2]
        texts = (changed.get(place, word.text) for place, word in enumerate(heard))
        return "".join(f" {text}" for text in texts if text) if changed else ""

    def mended(self, heard: Sequence[Word], prompted: Sequence[Word]) -> tuple[Word, ...]:
        """Return `heard`, with misheard words replaced by the listed words that `prompted` has.

        `prompted` is a second hearing. Only words that were unsure and sound alike are replaced.
        """
        result, prompted = list(heard), [self._respelt(word) for word in prompted]
        matcher = SequenceMatcher(None, _keys(heard), _keys(prompted), autojunk=False)
        for kind, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
            old, new = heard[start:end], prompted[new_start:new_end]
            if kind == "replace" and self._is_mishearing(old, new):
                result[start:end] = [*new[:-1], _closed_like(new[-1], old[-1])]
        return tuple(result)

    def _like(self, run: Sequence[Word], least: float) -> Iterator[tuple[str, float, float]]:
        """Yield each listed word that sounds like `run`, and how alike it sounds and is spelt."""
        matcher = SequenceMatcher(b=_sound(_joined(run)))
        for word, sound in self._sounds.items():
            matcher.set_seq1(sound)
            if matcher.quick_ratio() >= least and (ratio := matcher.ratio()) >= least:
                yield word, ratio, SequenceMatcher(None, _key(word), _joined(run)).ratio()

    def _is_mishearing(self, old: Sequence[Word], new: Sequence[Word]) -> bool:
        """Whether `new` has a listed word, for a few unsure words that sound much the same."""
        sounds = SequenceMatcher(None, _sound(_joined(old)), _sound(_joined(new)))
        transformed = _least_probability(old) < _LOST and _least_probability(new) > _UNSURE
        return (
            len(new) - 1 <= len(old) <= _MOST_CHANGED
            and self._has_listed(new)
            and self._open_to_doubt(old)
            and sounds.ratio() >= (_AKIN if transformed else _ALIKE)
        )

    def _respelt(self, word: Word) -> Word:
        """Spell a prompted word as it is listed, if it is that word or an unsure try at it."""
        cutoff = _NEARLY_SPELT if word.probability < _UNSURE else 1
        for key in get_close_matches(_key(word.text), self._spellings, 1, cutoff):
            opening, _, closing = _parts(word.text)
            spelling = self._spellings[key]
            if " " not in spelling or key == _key(word.text):
                return Word(opening + spelling + closing, word.log_probs)
        return word

    def _open_to_doubt(self, run: Sequence[Word]) -> bool:
        """Whether Whisper was unsure of any of these words, and they spell no listed word."""
        return _least_probability(run) < _UNSURE and not self._has_listed(run)

    def _has_listed(self, words: Sequence[Word]) -> bool:
        """Return whether any short run of these words spells one of the listed words."""
        return any(_joined(words[place]) in self._spellings for place in _runs(len(words)))


def prompt(words: Sequence[str]) -> str:
    """Return the text that has Whisper expect these words. Said twice, they are heard far more."""
    return "".join(f" I said {word}. Yes, {word}." for word in words)


def _closed_like(word: Word, old: Word) -> Word:
    """Give a word the punctuation that followed the one it replaces."""
    return Word(word.text.rstrip(".,?!") + old.text[len(old.text.rstrip(".,?!")) :], word.log_probs)


def _least_probability(run: Sequence[Word]) -> float:
    """Return the probability of the least certain word in a run."""
    return min(word.probability for word in run)


def _sound(key: str) -> str:
    """Return a word's consonants by family, since its vowels are what Whisper gets wrong."""
    single = re.sub(r"(.)\1", r"\1", key)
    return "".join(found.lastgroup or "" for found in _CONSONANTS.finditer(single)) or key


def _runs(count: int) -> Iterator[slice]:
    """Yield every run of a few neighbouring words."""
    for start in range(count):
        for end in range(start + 1, min(start + _MOST_PIECES, count) + 1):
            yield slice(start, end)


def _joined(words: Sequence[Word]) -> str:
    """Return the words' comparison keys as one string, with no spaces."""
    return "".join(_keys(words))


def _keys(words: Sequence[Word]) -> list[str]:
    """Return each word in the form in which spellings are compared."""
    return [_key(word.text) for word in words]


def _key(text: str) -> str:
    """Return a word's letters and digits, without case, accents or a possessive."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", _parts(text)[1].casefold())))


def _parts(text: str) -> tuple[str, ...]:
    """Split a word into the punctuation before it, itself, and what follows it."""
    found = _EDGES.fullmatch(text)
    return found.groups() if found else ("", text, "")
