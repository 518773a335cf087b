import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.shelf.hub import FILES, TINY
from vestige.core.errors import ModelTrouble
from vestige.core.profiles import FetchStage, ModelState
from vestige.models.files.download import CHUNK_BYTES

WEIGHTS = FILES["model.safetensors"]
LONG_STAGES = (FetchStage.DOWNLOADING, FetchStage.CONVERTING)
OTHER_PROCESS = """
import os, pathlib, sys, threading
from tests.shelf.hub import TINY
from vestige.models.files.cache import ModelCache

def report(progress):
    if progress.stage == sys.argv[2] and progress.done > progress.total / 3:
        print("under way", flush=True)
        sys.stdin.read()

ModelCache(pathlib.Path(sys.argv[1])).get([TINY], report, threading.Event())
"""


def part_way(progress):
    return progress.done > progress.total / 3


def paused_process(shelf, stage, root):
    """Another process in the middle of a stage. It goes on when its input is closed."""
    command = [sys.executable, "-c", OTHER_PROCESS, shelf.folder, stage]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
    assert process.stdout.readline().strip() == b"under way"
    return process


def test_progress_climbs_to_the_total_in_each_stage(get):
    reports = get()
    for stage in (*LONG_STAGES, FetchStage.CHECKING):
        done = [report.done for report in reports if report.stage is stage]
        assert len(done) > 3
        assert done == sorted(done)
        assert done[-1] == TINY.download_bytes


def test_a_stopped_download_goes_on_from_where_it_stopped(get, shelf, hub):
    get(stop_when=part_way)
    status = shelf.status(TINY)
    assert status.state is ModelState.MISSING
    get()
    assert hub.starts == [0, len(WEIGHTS) - status.download_bytes]
    assert hub.starts[1] > 0
    assert shelf.path(TINY).exists()


def test_a_resumed_download_that_is_answered_from_the_start_is_still_whole(get, shelf, hub):
    get(stop_when=part_way)
    hub.honours_ranges = False
    get()
    assert len(hub.starts) == 2
    assert shelf.path(TINY).exists()


def test_dropped_connections_are_resumed_while_they_gain_ground(get, shelf, hub):
    hub.hangs_up_after = [CHUNK_BYTES] * 3
    get()
    assert hub.starts == [0, CHUNK_BYTES, 2 * CHUNK_BYTES, 3 * CHUNK_BYTES]
    assert shelf.path(TINY).exists()


def test_a_download_that_gains_no_ground_says_so_and_keeps_its_bytes(get, hub):
    hub.hangs_up_after = [CHUNK_BYTES, 0]
    with pytest.raises(ModelTrouble, match="broke off"):
        get()
    get()
    assert hub.starts == [0, CHUNK_BYTES, CHUNK_BYTES]


def test_a_spoilt_partial_download_is_started_again(get, shelf, hub):
    get(stop_when=part_way)
    [part] = shelf.folder.glob("*.part")
    part.write_bytes(b"spoilt")
    get()
    assert hub.starts == [0, 6, 0]
    assert shelf.path(TINY).exists()


@pytest.mark.parametrize(
    "sent",
    [WEIGHTS[::-1], WEIGHTS[:-1], WEIGHTS * 2, b"<p>Sign in to this network</p>", b""],
    ids=["altered", "short", "long", "captive portal", "empty"],
)
def test_bytes_that_differ_from_the_pin_are_discarded(get, shelf, hub, sent):
    hub.files["model.safetensors"] = sent
    with pytest.raises(ModelTrouble, match="doesn't match its checksum"):
        get()
    assert shelf.status(TINY).download_bytes == len(WEIGHTS)


def test_a_refusal_names_its_status(get, hub):
    hub.files.clear()
    with pytest.raises(ModelTrouble, match="answered 404 when asked for tiny-bert"):
        get()


def test_no_network_is_one_line(get, hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelTrouble, match=r"\ACan't reach 127.0.0.1 .*models get compact`.\Z"):
        get()


def test_an_endpoint_that_is_not_an_address_is_named(get, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "my mirror")
    with pytest.raises(ModelTrouble, match="HF_ENDPOINT is 'my mirror'"):
        get()


def test_too_little_disk_is_found_before_anything_is_downloaded(get, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=TINY.download_bytes))
    with pytest.raises(ModelTrouble, match="need 2 MB"):
        get()
    assert hub.starts == []


def test_two_processes_share_one_download(get, shelf, hub, pytestconfig):
    with paused_process(shelf, "downloading", pytestconfig.rootpath) as other:
        waiting = get(stop_when=lambda _: other.stdin.close())
    assert other.returncode == 0
    assert {report.stage for report in waiting} == {FetchStage.DOWNLOADING}
    assert hub.starts == [0]
    assert shelf.path(TINY).exists()


@pytest.mark.parametrize("stage", LONG_STAGES)
def test_a_killed_process_leaves_nothing_that_passes_for_a_model(
    get, shelf, hub, stage, pytestconfig
):
    with paused_process(shelf, stage, pytestconfig.rootpath) as other:
        other.kill()
    assert shelf.status(TINY).state is ModelState.MISSING
    get()
    assert hub.starts.count(0) == 1
    assert shelf.status(TINY).disk_bytes == shelf.path(TINY).stat().st_size
