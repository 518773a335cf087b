"""New turns on each example at every epoch, so that a lens learns the state and not the style."""

import string
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from training.examples import Entry, Example, Word, place
from vestige.core.reading.readings import Label
from vestige.models.compact.heads import Mark, Quote
from vestige.models.compact.passage import MOST_WORDS, ends_sentence, is_word

_KEYS = (string.ascii_lowercase, "asdfghjkl", "qwertyuiop", "zxcvbnm", "abcdef0123456789")
_DECISIVE = {Quote.CUE, Quote.CLAIM, Quote.COUNTERCLAIM}


class Augmenter:
    def __init__(self, examples: list[Example], random: Random) -> None:
        self._random = random
        # An ordinary day's sentences change no label, so they can be told beside any entry.
        self._asides = [
            [replace(word, quotes=word.quotes - {Quote.CUE}) for word in sentence]
            for example in examples
            if example.entry.label is Label.BRAIN_DUMP and _plain(example)
            for sentence in _sentences(example.words)
            if 4 <= len(sentence) <= 24 and _stands_alone(sentence, example)
        ]

    def __call__(self, example: Example) -> Example:
        if not example.entry.foreign:
            turns = (
                (0.15, self._retract),
                (0.2, self._shorten),
                (0.15, self._digress),
                (0.12, self._dictate),
            )
            for chance, turn in turns:
                if self._random.random() < chance:
                    example = replace(example, words=turn(example) or example.words)
        return replace(example, words=example.words[:MOST_WORDS])

    def gibberish(self) -> Example:
        """Mashed keys, which a lens should treat as a language that it can't read."""
        random, keys = self._random, self._random.choice(_KEYS)
        lengths = random.choices(range(3, 12), k=random.choice((1, 2, 3, 5, 9)))
        text = " ".join("".join(random.choices(keys, k=length)) for length in lengths)
        return place(Entry(text, Label.BRAIN_DUMP, foreign=True))

    def _retract(self, example: Example) -> list[Word]:
        """Drop the claim of a conflict, which leaves a near twin that has none."""
        sentences = _sentences(example.words)
        claims = [s for s in sentences if {q for word in s for q in word.quotes} == {Quote.CLAIM}]
        if len(claims) != 1 or example.entry.quiet:
            return example.words
        return [
            replace(word, quotes=word.quotes - {Quote.CLAIM, Quote.COUNTERCLAIM})
            for sentence in sentences
            if sentence is not claims[0]
            for word in sentence
        ]

    def _shorten(self, example: Example) -> list[Word]:
        """Drop one sentence that decides nothing."""
        sentences = _sentences(example.words)
        spare = [
            sentence
            for sentence in sentences
            if not any(word.quotes & _DECISIVE for word in sentence)
            and _stands_alone(sentence, example)
        ]
        if len(sentences) < 3 or not spare or example.entry.quiet:
            return example.words
        dropped = self._random.choice(spare)
        return [word for sentence in sentences if sentence is not dropped for word in sentence]

    def _digress(self, example: Example) -> list[Word]:
        """Add a sentence from somebody's ordinary day."""
        aside = self._random.choice(self._asides)
        if any(example.span(quote) for word in aside for quote in word.quotes):
            return example.words
        return self._random.choice((aside + example.words, example.words + aside))

    def _dictate(self, example: Example) -> list[Word]:
        """As a careless typist or a speech recogniser would give it."""
        apostrophe = self._random.choice(("'", ""))
        return [
            replace(word, text=word.text.lower().replace("'", apostrophe))
            for word in example.words
            if is_word(word.text)
        ]


def _plain(example: Example) -> bool:
    entry = example.entry
    return not (entry.quiet or entry.foreign or entry.trap or example.span(Quote.CLAIM))


def _stands_alone(sentence: list[Word], example: Example) -> bool:
    """Whether it holds no state and no fact, and either all of the commitment or none."""
    if any(
        Mark.STATE in word.marks or word.quotes & {Quote.FACT, Quote.AGAIN} for word in sentence
    ):
        return False
    promise = {Quote.COMMITMENT, Quote.TOPIC}
    here, anywhere = (sum(bool(w.quotes & promise) for w in ws) for ws in (sentence, example.words))
    return here in (0, anywhere)


def _sentences(words: list[Word]) -> list[list[Word]]:
    ends = [at + 1 for at, word in enumerate(words[:-1]) if ends_sentence(word.text)]
    return [words[start:end] for start, end in pairwise([0, *ends, len(words)])]
