"""Drain (He, Zhu, Zheng and Lyu, 2017): sentences in, templates with slots out.

At depth 4 its tree sorts sentences by their length and first word, and only those in one leaf are
compared. A log has few templates to a leaf, and a diary thousands, so a leaf here is an index: a
sentence is compared with all of its templates at once, each of them one bit of an integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil

from msgspec import Struct

SLOT = "<*>"
FEWEST_ALIKE = 2  # or any two-word sentence would be like all that start as it does

Sentence = tuple[str, ...]


class SentenceCluster(Struct, gc=False):
    """Some like sentences, and their template, which has a slot wherever they differ."""

    template: list[str]
    sentences: list[Sentence]


def drain(sentences: Iterable[Sentence], similarity: float) -> Iterator[SentenceCluster]:
    """Group distinct sentences into clusters, each with a template that its sentences share."""
    leaves = defaultdict(list)
    for sentence in sentences:
        leaves[len(sentence), sentence[0]].append(sentence)
    for leaf in leaves.values():
        yield from (
            _clusters(leaf, similarity) if leaf[1:] else [SentenceCluster(list(leaf[0]), leaf)]
        )


def _clusters(leaf: list[Sentence], similarity: float) -> list[SentenceCluster]:
    """Cluster sentences that all have the same length and the same first word."""
    length = len(leaf[0])
    needed = max(ceil(round(similarity * length, 6)), FEWEST_ALIKE)
    clusters: list[SentenceCluster] = []
    places: list[dict[str, int]] = [{} for _ in range(length)]  # who has each word there
    for sentence in leaf:
        sharing = list(filter(None, map(dict.get, places, sentence)))
        likest, shared = _in_most(sharing) if len(sharing) >= needed else (0, 0)
        if shared < needed:
            bit = 1 << len(clusters)
            clusters.append(SentenceCluster(list(sentence), [sentence]))
            for place, word in zip(places, sentence, strict=True):
                place[word] = place.get(word, 0) | bit
            continue
        number = likest.bit_length() - 1
        if likest.bit_count() > 1:
            number = max(_bits(likest), key=lambda each: clusters[each].template.count(SLOT))
        clusters[number].sentences.append(sentence)
        template = clusters[number].template
        for at, word in enumerate(template):
            if word != sentence[at] and word is not SLOT:
                places[at][word] ^= 1 << number
                template[at] = SLOT
    return clusters


def _in_most(sets: list[int]) -> tuple[int, int]:
    """Return the bits that are set in the most of these masks, and in how many."""
    digits = [0] * len(sets).bit_length()
    for carry in sets:
        place = 0
        while carry:
            digit = digits[place]
            digits[place] = digit ^ carry
            carry &= digit
            place += 1
    leaders, most = -1, 0
    for digit in reversed(digits):
        ahead = leaders & digit
        leaders, most = ahead or leaders, 2 * most + (ahead > 0)
    return leaders, most


def _bits(mask: int) -> Iterator[int]:
    """Yield the position of each set bit, the lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
