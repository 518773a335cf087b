import os
import subprocess
import sys

import pytest

from tests.shelf.hub import TINY
from vestige.core.errors import ModelTrouble
from vestige.core.profiles import FetchStage, ModelState, ModelStatus
from vestige.models.files.catalogue import DOWNLOAD_BYTES

DAMAGE = {
    "cut short": lambda data: data[:-1],
    "emptied": lambda data: b"",
    "one bit changed": lambda data: data[:90_000] + bytes([data[90_000] ^ 1]) + data[90_001:],
}


def test_a_missing_model_says_how_to_fetch_it(shelf):
    assert shelf.status(TINY) == ModelStatus(
        "tiny-bert", ModelState.MISSING, TINY.download_bytes, 0
    )
    with pytest.raises(ModelTrouble, match=r"isn't on this device.*`vestige models get compact`"):
        shelf.path(TINY)


def test_a_ready_model_is_not_fetched_again(get, shelf, hub):
    get()
    assert get() == []
    assert hub.starts == [0]
    size = shelf.path(TINY).stat().st_size
    assert shelf.status(TINY) == ModelStatus("tiny-bert", ModelState.READY, 0, size)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_found_before_loading_and_then_mended(get, shelf, damage):
    get()
    path = shelf.path(TINY)
    whole, before = path.read_bytes(), path.stat()
    path.write_bytes(DAMAGE[damage](whole))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert shelf.status(TINY).state is ModelState.DAMAGED
    with pytest.raises(ModelTrouble, match=r"damaged.*`vestige models get compact`"):
        shelf.path(TINY)
    get()
    assert shelf.path(TINY).read_bytes() == whole


def test_a_stopped_conversion_needs_no_second_download(get, shelf, hub):
    get(stop_when=lambda progress: progress.stage is FetchStage.CONVERTING)
    assert shelf.status(TINY).state is ModelState.MISSING
    get()
    assert hub.starts == [0]
    assert shelf.status(TINY).state is ModelState.READY


def test_removing_a_model_leaves_the_users_own_files(get, shelf):
    get()
    theirs = [shelf.folder / name for name in ("tiny-bert.gguf", "tiny-bert.q4.part", "notes.txt")]
    for path in theirs:
        path.write_text("mine")
    shelf.remove([TINY])
    assert sorted(shelf.folder.glob("[!.]*")) == sorted(theirs)
    assert shelf.status(TINY).disk_bytes == 0


def test_removing_from_a_folder_that_was_never_made_makes_nothing(shelf):
    shelf.remove([TINY])
    assert not shelf.folder.exists()


def test_a_folder_that_cannot_be_made_is_one_line(get, shelf):
    shelf.folder.write_text("a file is in the way")
    with pytest.raises(ModelTrouble, match="Can't keep models in"):
        get()


def test_the_compact_profile_downloads_at_most_600_megabytes():
    assert DOWNLOAD_BYTES <= 600_000_000


def test_looking_at_the_shelf_imports_nothing_heavy():
    code = "import sys, vestige.models.files.cache; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "gguf", "requests", "filelock", "trio"}.isdisjoint(imported)
