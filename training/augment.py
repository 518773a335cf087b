"""New turns on an example each time that it is drawn, so that a lens learns sense and not style."""

import string
from collections.abc import Sequence
from itertools import pairwise, product
from random import Random

import numpy as np
from msgspec.structs import replace

from training.examples import LEXICON, UNKNOWN, Example, blank_answers
from vestige.core.reading.care import gravest
from vestige.core.reading.readings import Care
from vestige.models.compact.heads import EPISODES, KINDS, Mark, Quote
from vestige.models.compact.passage import MOST_WORDS, clauses, ends_sentence, is_word, whole

_KEYS = (string.ascii_lowercase, "asdfghjkl", "qwertyuiop", "zxcvbnm", "abcdef0123456789")
_MEDICINES = LEXICON["medicines"]["names"].split()
_CONFLICT = [Quote.CLAIM, Quote.COUNTERCLAIM]
_LIGHT = {Care.LIGHT}


class Augmenter:
    """Makes a randomly changed copy of an example, with answers that still hold."""

    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self._random = random
        self._everyday = [
            example
            for example in examples
            if example.care == _LIGHT and not example.quotes[:, _CONFLICT].any()
        ]
        self._foreign = [example for example in examples if example.foreign]

    def __call__(self, example: Example) -> Example:
        turns = (
            (0.15, self._retract),
            (0.2, self._shorten),
            (0.06, self._excerpt),
            (0.3, self._rename_medicine),
            (0.22 if example.care == _LIGHT else 0.35, self._join),
            (0.08, self._join),
            (0.01, self._switch_language),
            (0.14, self._dictate),
            (0.1, self._mistype),
        )
        for chance, turn in () if example.foreign else turns:
            if self._random.random() < chance:
                example = turn(example)
        return self._crop(example)

    def gibberish(self) -> Example:
        """Mashed keys, which a lens should treat as a language that it can't read."""
        random, keys = self._random, self._random.choice(_KEYS)
        lengths = random.choices(range(3, 12), k=random.choice((1, 2, 3, 5, 9)))
        passage = whole(" ".join("".join(random.choices(keys, k=length)) for length in lengths))
        care = frozenset([Care.PLAIN])
        return Example(passage.text, passage.words, *blank_answers(passage), care, foreign=True)

    def splice(self, first: Example, second: Example) -> Example:
        """Clauses of two entries, less a word here and there: new text for a teacher to answer."""
        random = self._random
        ours, theirs = ([e.words[slice(*s)] for s in clauses(e.words)] for e in (first, second))
        kept = [clause for clause in ours if random.random() < 0.7] or ours
        if random.random() < 0.6 and not (first.foreign or second.foreign):
            kept.insert(random.randint(0, len(kept)), random.choice(theirs))
        words = [word for clause in kept for word in clause if random.random() > 0.04]
        passage = whole(" ".join(words[: MOST_WORDS // 2] or first.words[:1]))
        return Example(passage.text, passage.words, *blank_answers(passage), foreign=first.foreign)

    def _retract(self, example: Example) -> Example:
        """Drops the claim of a conflict, which leaves a near twin that has none."""
        quoted, sentences = example.quotes == 1, _sentences(example)
        claims = [words for words in sentences if quoted[words, Quote.CLAIM].any()]
        if len(claims) != 1 or example.care != _LIGHT or quoted[claims[0]].any(0).sum() > 1:
            return example
        twin = _keep(example, [at for words in sentences if words != claims[0] for at in words])
        twin.quotes[:, _CONFLICT] = 0
        return twin

    def _shorten(self, example: Example) -> Example:
        """Drops one sentence that has no part in any item or quote."""
        sentences = _sentences(example)
        telling = (np.hstack([example.marks[:, : len(KINDS)], example.quotes]) == 1).any(1)
        spare = [words for words in sentences if not telling[words].any()]
        if len(sentences) < 3 or not spare or example.care != _LIGHT:
            return example
        dropped = self._random.choice(spare)
        return _keep(example, [at for words in sentences if words != dropped for at in words])

    def _excerpt(self, example: Example) -> Example:
        """Keeps one item alone, as a terse entry would tell it."""
        begins = example.marks[:, Mark.BEGINS]
        if example.care != _LIGHT or np.isnan(begins).any() or not begins.any():
            return example
        start = self._random.choice(np.flatnonzero(begins))
        kind = np.nanargmax(example.marks[start, : len(KINDS)])
        end = start + 1
        while end < len(begins) and example.marks[end, kind] == 1 and not begins[end]:
            end += 1
        return replace(_keep(example, range(start, end)), tones=frozenset())

    def _rename_medicine(self, example: Example) -> Example:
        named = (example.marks[:, [Mark.DOSE, Mark.NAME]] == 1).all(1)
        pairs = zip(example.words, named, strict=True)
        words = [self._random.choice(_MEDICINES) if name else word for word, name in pairs]
        return replace(example, words=words)

    def _join(self, example: Example) -> Example:
        """Adds an everyday entry, unless the two could contradict each other."""
        other = self._random.choice(self._everyday)
        ours, theirs = example.kinds == 1, other.kinds == 1
        clash = (ours & theirs)[len(EPISODES) : Mark.COMMITMENT].any()
        if clash or len(example.words) + len(other.words) > MOST_WORDS:
            return example
        return _joined(*self._random.sample([example, other], 2))

    def _switch_language(self, example: Example) -> Example:
        """Adds a sentence in another language, which no lens can vouch for."""
        other = self._random.choice(self._foreign)
        other = _keep(other, self._random.choice(_sentences(other)))
        if not 4 < len(other.words) < len(example.words) < MOST_WORDS // 2:
            return example
        return _joined(*self._random.sample([example, other], 2))

    def _dictate(self, example: Example) -> Example:
        """Gives it as a careless typist or a speech recogniser would."""
        spoken = [at for at, word in enumerate(example.words) if is_word(word)]
        bare, apostrophe = _keep(example, spoken), self._random.choice(("'", ""))
        words = [word.lower().replace("'", apostrophe) for word in bare.words]
        return replace(bare, words=words) if words else example

    def _mistype(self, example: Example) -> Example:
        """Drops or swaps a letter in a long word here and there."""

        def slip(word: str) -> str:
            if len(word) < 5 or not word.isalpha() or self._random.random() > 0.15:
                return word
            at = self._random.randrange(1, len(word) - 1)
            return word[:at] + word[at + 1] + self._random.choice(("", word[at])) + word[at + 2 :]

        return replace(example, words=[slip(word) for word in example.words])

    def _crop(self, example: Example) -> Example:
        """Takes one part of a long entry, which may leave out whatever was grave in it."""
        if (excess := len(example.words) - MOST_WORDS) <= 0:
            return example
        start = self._random.choice(
            [w[0] for w in _sentences(example) if w[0] <= excess] + [excess]
        )
        part = _keep(example, range(start, start + MOST_WORDS))
        return replace(part, care=example.care | _LIGHT)


def _keep(example: Example, places: Sequence[int]) -> Example:
    kept = list(places)
    words = [example.words[at] for at in kept]
    return replace(example, words=words, marks=example.marks[kept], quotes=example.quotes[kept])


def _joined(first: Example, second: Example) -> Example:
    quotes = np.vstack([first.quotes, second.quotes])
    quotes[:, Quote.CUE] = UNKNOWN
    return Example(
        f"{first.text} {second.text}",
        first.words + second.words,
        np.vstack([first.marks, second.marks]),
        quotes,
        frozenset(map(gravest, product(first.care, second.care))),
        time_mismatch=first.time_mismatch or second.time_mismatch,
    )


def _sentences(example: Example) -> list[range]:
    ends = [at + 1 for at, word in enumerate(example.words[:-1]) if ends_sentence(word)]
    return [range(start, end) for start, end in pairwise([0, *ends, len(example.words)])]
