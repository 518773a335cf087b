import json
import os

import pytest


def checks(vestige):
    status, out, _ = vestige.run("doctor", "--self-check", "--json")
    return status, {check["part"]: check for check in json.loads(out)["checks"]}


def test_it_reads_and_hears_its_samples_and_leaves_the_diary_alone(vestige):
    status, found = checks(vestige)
    del found["Microphone"]  # this machine may have none
    assert (status, {check["health"] for check in found.values()}) == (0, {"fine"})
    assert {"Engine", "Store", "llama.cpp", "Reading", "Speech"} <= found.keys()
    assert not vestige.home.exists()


@pytest.fixture
def whisper_is(modelless, tmp_path):
    """Put these lines in place of whisper.cpp's library, in a folder under the user's home."""

    def replace(source):
        (folder := tmp_path / "someone/broken").mkdir(parents=True)
        (folder / "_pywhispercpp.py").write_text(source)
        paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
        modelless.environment |= {"PYTHONPATH": os.pathsep.join(paths), "HOME": str(folder.parent)}

    return replace


def test_a_library_that_will_not_load_is_named_and_the_rest_is_tried(modelless, whisper_is):
    whisper_is("raise ImportError('dlopen failed: cannot locate symbol')")
    status, found = checks(modelless)
    assert (status, found["whisper.cpp"]["health"]) == (1, "broken")
    assert found["whisper.cpp"]["detail"] == "ImportError: dlopen failed: cannot locate symbol"
    assert '"~/broken/_pywhispercpp.py", line 1' in found["whisper.cpp"]["trace"]
    assert "aren't downloaded" in found["Speech"]["detail"]


def test_a_native_crash_is_put_down_to_its_check(modelless, whisper_is):
    whisper_is("import os; os.abort()")
    status, out, _ = modelless.run("doctor", "--self-check")
    assert status == 1
    assert "✓ llama.cpp" in out
    assert out.splitlines()[-1].startswith("✗ whisper.cpp: The check crashed")
