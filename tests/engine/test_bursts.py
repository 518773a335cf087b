import outcome
import trio

from vestige.api.captures import AddText
from vestige.api.entries import History
from vestige.core.errors import Refused, StoreTrouble
from vestige.engine import Duty
from vestige.store.work import queue


async def at_once(user, texts):
    answers = {}

    async def add(text):
        answers[text] = await outcome.acapture(user.ask, AddText(text))

    async with trio.open_nursery() as nursery:
        for text in texts:
            nursery.start_soon(add, text)
    return answers


async def test_texts_that_come_together_share_commits_and_a_bad_one_fails_alone(start, monkeypatch):
    commits, add = [], queue.add
    monkeypatch.setattr(queue, "add", lambda db, typed: commits.append(1) or add(db, typed))
    texts = [f"entry {n}" for n in range(300)]
    async with start(Duty.NONE) as user:
        answers = await at_once(user, [*texts[:150], " ", *texts[150:]])
        assert isinstance(answers.pop(" ").error, Refused)
        assert all(answer.value.text == text for text, answer in answers.items())
        assert sorted(entry.text for entry in await user.ask(History())) == sorted(texts)
    assert len(commits) < 10


async def test_a_shared_commit_that_fails_tells_everyone_in_it(start, monkeypatch):
    async def add_and_fail(db, typed, add=queue.add):
        await add(db, typed)
        raise StoreTrouble("errors.store.locked")

    async with start(Duty.NONE) as user:
        with monkeypatch.context() as patch:
            patch.setattr(queue, "add", add_and_fail)
            answers = await at_once(user, "abcde")
        assert all(isinstance(answer.error, StoreTrouble) for answer in answers.values())
        entry = await user.ask(AddText("f"))
        assert await user.ask(History()) == [entry]
