from pathlib import Path

import pytest

FULL = Path("/dev/full")


@pytest.mark.skipif(not FULL.exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("command", ["history", "history --json", "--help"])
def test_output_that_cannot_be_written_is_one_line(modelless, command):
    modelless.bring_in([{"text": "tea", "at": "2026-01-01", "label": "crashed"}], "--no-read")
    with FULL.open("w") as full:
        process = modelless.start(*command.split(), stdout=full)
        _, err = process.communicate()
    assert (process.returncode, err.count(b"\n")) == (1, 1), err
    assert b"No space left" in err


def test_a_narrow_terminal_gives_each_entrys_words_a_line_of_their_own(modelless):
    said = "flat after the standup, and then some more"
    modelless.bring_in([{"text": said, "at": "2026-01-01T10:00", "label": "crashed"}], "--no-read")
    modelless.environment |= {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "40"}
    assert f"  {said[:37]}…" in modelless.shows("history").splitlines()
