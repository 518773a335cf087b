"""How long a queue will take to empty, judged by how fast it has lately been shrinking."""

from collections import deque

from vestige.wording import amount, say

WATCHED_SECONDS = 120  # only so far back counts, since older entries may be longer or shorter
LEAST_SECONDS = 5  # until then the pace is mostly that of loading the models
LONGEST_PAUSE = 60  # after such a gap between looks, the device may have slept


class TimeLeft:
    """Follows the length of one queue, and words the time that it will take."""

    def __init__(self) -> None:
        self._seen = deque[tuple[float, int]]()

    def note(self, seconds: float, left: int) -> str | None:
        """Record the queue's length at a monotonic time. Return the time left in words, or None.

        It is None until the pace is known, which starts anew if the queue grows or after a pause.
        """
        seen = self._seen
        if seen and (left > seen[-1][1] or seconds - seen[-1][0] > LONGEST_PAUSE):
            seen.clear()
        seen.append((seconds, left))
        while seconds - seen[0][0] > WATCHED_SECONDS:
            seen.popleft()
        took, done = seconds - seen[0][0], seen[0][1] - left
        return _in_words(left * took / done) if done and took >= LEAST_SECONDS else None


def _in_words(seconds: float) -> str:
    """Word a time left roughly, in minutes or hours."""
    if seconds < 60:
        return say("names.time_left.little")
    minutes = round(seconds / 60)
    span = amount(minutes, "minute") if minutes < 90 else amount(round(minutes / 60), "hour")
    return say("names.time_left.about", span=span)
