import trio
from trio.testing import wait_all_tasks_blocked

from vestige.store.audio.files import AudioFiles


async def test_a_follower_gets_each_block_as_it_is_recorded_and_ends_with_the_tape(tmp_path):
    tapes, heard = AudioFiles(tmp_path), []

    async def follow():
        async for block in tapes.follow("take"):
            heard.append(block)

    async with trio.open_nursery() as nursery:
        with tapes.growing("take") as append:
            nursery.start_soon(follow)
            for block in (b"one", b"two"):
                await wait_all_tasks_blocked()
                append(block)
            await wait_all_tasks_blocked()
            assert heard == [b"one", b"two"]
    assert (tmp_path / "audio" / "take.pcm").stat().st_mode & 0o777 == 0o600
