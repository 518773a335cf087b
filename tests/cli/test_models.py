"""Choosing models from the command line, on a machine with no network."""

import pytest


@pytest.mark.parametrize(("answer", "why"), [(b"", "add --yes"), (b"n\n", "Nothing was")])
def test_gemmas_size_comes_first_and_nothing_is_fetched_unasked(modelless, tmp_path, answer, why):
    status, out, err = modelless.run("models", "use", "gemma", "--anyway", stdin=answer)
    size, refusal = err.splitlines()
    assert (status, out) == (1, "")
    assert "5,807 MB" in size
    assert why in refusal
    assert not (tmp_path / "models").exists()


def test_a_wrong_name_or_file_is_one_line_and_compact_stays(modelless):
    assert "isn't a profile" in modelless.refuses("models", "use", "gema")
    assert "isn't a model" in modelless.refuses("models", "use", __file__)
    assert "not one of Gemma's" in modelless.refuses("models", "get", "gemma", "--from", __file__)
    listed = modelless.json("models")
    assert listed["profile"] == "compact"
    assert listed["models"] == listed["profiles"]["compact"]
