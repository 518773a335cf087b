import json
from itertools import combinations
from random import Random

import numpy as np
import pytest

from bench.scoring.cases import held_out
from training.augment import Augmenter
from training.sources import care, days, real, single
from training.splits import Split
from vestige.core.reading.readings import Care
from vestige.models.compact.heads import Mark, Sign
from vestige.models.compact.passage import MOST_WORDS


@pytest.fixture(scope="module")
def trained():
    split = Split.TRAINING
    return [*single.load(split), *days.load(split), *days.load(split, "casual"), *care.load(split)]


def test_no_entry_is_in_two_splits(trained):
    texts = [{example.text.lower() for example in trained}]
    for split in (Split.VALIDATION, Split.TEST):
        texts.append(
            {row["text"].lower() for rows in held_out(split, None).values() for row in rows}
        )
    assert all(texts)
    assert [one & other for one, other in combinations(texts, 2)] == [set()] * 3


def test_augmenting_keeps_every_word_with_its_answers_and_a_grave_entry_grave(trained):
    augment = Augmenter(trained, Random(0))
    for example in trained[::10]:
        turned = augment(example)
        assert 0 < len(turned.words) == len(turned.marks) == len(turned.quotes) <= MOST_WORDS
        if example.care == {Care.URGENT}:
            assert turned.signs[Sign.URGENT] == 1


def test_an_entry_labelled_for_care_alone_says_nothing_of_items():
    example = care.load(Split.TRAINING)[0]
    assert np.isnan(example.kinds).all() and np.isnan(example.labels).all()


def test_a_real_text_is_found_by_its_hash_in_its_sources_file(tmp_path, monkeypatch):
    text = "Rain again, so I swam indoors."
    (tmp_path / "source.csv").write_text('id,answer\n7," Rain again,  so I swam indoors."\n')
    labels = {"hash": real.digest(text), "items": [{"kind": "exercise", "span": [15, 29]}]}
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "sad.jsonl").write_text(json.dumps(labels))
    monkeypatch.setattr(real, "HERE", tmp_path)
    [example] = [example for split in Split for example in real.load(tmp_path, "sad", split)]
    told = np.array(example.words)[example.marks[:, Mark.EXERCISE] == 1]
    assert told.tolist() == ["I", "swam", "indoors"]
