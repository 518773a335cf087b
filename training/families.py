"""Clusters vocabulary.toml by meaning, and writes vestige/wording/families.toml.

python -m training.families
"""

import textwrap
import tomllib
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from sklearn.cluster import AgglomerativeClustering
from transformers import AutoModel, AutoTokenizer

from vestige.core.words import stem
from vestige.models.files.catalogue import SKEPTICAL_ENCODER as ENCODER

HERE = Path(__file__).parent
SHIPPED = HERE.parent / "vestige" / "wording" / "families.toml"
FRAMES = ("{}", "I feel {}.", "Today I am so {}.")
APART = 0.85  # the mean cosine distance at which two groups of core words stay two families
FEWEST = 3  # core words in a family. Rare words embed poorly, and would each make their own
NEAR = 0.05  # the least similarity to a family's nearest core word at which a word joins it

HEADER = """\
# Written by training/families.py. Each family is named by its head word. A word under "" is a tone
# or state word that is in no family. `stems` finds the family of another form of a word.
"""


def embed(words: list[str]) -> dict[str, np.ndarray]:
    """The stock encoder's mean over a few frames, less what all the words share."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER.repo, revision=ENCODER.revision)
    encoder = AutoModel.from_pretrained(ENCODER.repo, revision=ENCODER.revision)
    total = np.zeros((len(words), encoder.config.hidden_size))
    for frame in FRAMES:
        texts = [frame.format(word.replace("-", " ")) for word in words]
        batch = tokenizer(texts, padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = encoder(**batch).last_hidden_state * batch["attention_mask"][..., None]
        total += torch.nn.functional.normalize(states.sum(1)).numpy()
    total -= total.mean(0)
    return dict(zip(words, total / np.linalg.norm(total, axis=1, keepdims=True), strict=True))


def heads(core: list[str], more: list[str], vectors: dict[str, np.ndarray]) -> dict[str, str]:
    """Each word of one pole with the head of its family, or "" if none is near."""
    points = np.array([vectors[word] for word in core])
    clustering = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=APART
    )
    clusters = clustering.fit_predict(points)
    large = np.flatnonzero(np.bincount(clusters) >= min(FEWEST, np.bincount(clusters).max()))
    centres = np.array([points[clusters == cluster].mean(0) for cluster in large])
    groups = list(
        np.where(np.isin(clusters, large), clusters, large[(points @ centres.T).argmax(1)])
    )
    found = {word: core[groups.index(group)] for word, group in zip(core, groups, strict=True)}
    for word in more:
        likeness = points @ vectors[word]
        found[word] = found[core[likeness.argmax()]] if likeness.max() >= NEAR else ""
    return found


def stems(head_of: dict[str, str]) -> dict[str, str]:
    """A stem that words of two families share belongs to neither."""
    shared = defaultdict(set)
    for word, head in head_of.items():
        shared[stem(word)].add(head)
    return {root: head for root, (head, *others) in shared.items() if head and not others}


def table(name: str, head_of: dict[str, str]) -> str:
    members = defaultdict(list)
    for word, head in head_of.items():
        members[head].append(word)
    rows = (f'"{head}" = """{" ".join(words)}"""' for head, words in members.items())
    lines = (textwrap.fill(row, 100, break_on_hyphens=False) for row in rows)
    return "\n".join((f"\n[{name}]", *lines, ""))


def main() -> None:
    poles = tomllib.loads((HERE / "vocabulary.toml").read_text()).values()
    lists = [(pole["core"].split(), pole["more"].split()) for pole in poles]
    vectors = embed([word for core, more in lists for word in core + more])
    head_of = {word: head for pole in lists for word, head in heads(*pole, vectors).items()}
    SHIPPED.write_text(HEADER + table("words", head_of) + table("stems", stems(head_of)))


if __name__ == "__main__":
    main()
