import json
from itertools import combinations

from training.splits import Split, lines


def test_no_entry_is_in_two_splits():
    texts = [
        {json.loads(line)["text"].lower() for written in lines(split).values() for line in written}
        for split in Split
    ]
    assert all(texts)
    assert [one & other for one, other in combinations(texts, 2)] == [set()] * 3
