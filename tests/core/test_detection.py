"""Detection against a twin that is written straight from the table of kinds."""

import datetime as dt
import hashlib
import json
from itertools import combinations, product
from zoneinfo import ZoneInfo

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.moments import Moment
from vestige.core.patterns.counting import Trace
from vestige.core.patterns.detection import Diary, Pattern, detect
from vestige.core.reading import Commitment, Field, Label, Reading, Tag, Verdict
from vestige.core.settings import SmallHours

NOW = dt.datetime(2027, 4, 1, 12, tzinfo=dt.UTC)
LABELS = [Label.CRASHED, Label.BRAIN_DUMP]
TAGS = ["a-very-long-name-for-a-tag", "drained", "gym"]
STEMS = {"drained": "drain", "draining": "drain", "flat": "flat"}
HOURS = {"morning": range(5, 12), "afternoon": range(12, 17), "evening": range(17, 22)}
HOURS["night"] = [22, 23, 0, 1, 2, 3, 4]

verdicts = st.sampled_from([Verdict.CONSENSUS, Verdict.USER, Verdict.CANDIDATE])


@st.composite
def moments(draw):
    date = NOW.date() - dt.timedelta(
        draw(st.sampled_from([0, 1, 7, 14, 18, 29, 30, 31, 59, 89, 90]))
    )
    zone = ZoneInfo(draw(st.sampled_from(["Asia/Tokyo", "America/New_York"])))
    hour = draw(st.sampled_from([None, 0, 4, 5, 11, 12, 17, 22]))
    if hour is None:
        return Moment(date, None, str(zone))
    return Moment.of(dt.datetime.combine(date, dt.time(hour, 30), zone))


@st.composite
def readings(draw):
    names = draw(st.sets(st.sampled_from(TAGS)))
    return Reading(
        label=Field(draw(st.sampled_from([None, *LABELS])), draw(verdicts)),
        tags=Field(tuple(Tag(name, draw(verdicts), name == "drained") for name in sorted(names))),
        tone=Field(draw(st.sampled_from([None, "just", *STEMS])), draw(verdicts)),
        commitment=Field(Commitment("q", draw(st.sampled_from([None, "ana"]))), draw(verdicts)),
    )


diaries = st.lists(st.tuples(moments(), readings()), min_size=8, max_size=40).map(
    lambda rows: [Trace(f"e{n}", *row) for n, row in enumerate(rows)]
)


def brute_force(traces):
    def age(t):
        return (NOW.date() - t.moment.date).days

    def hour(t):
        return t.moment.at.hour if t.moment.at else None

    def began(t):
        return t.moment.date - dt.timedelta(hour(t) < 5)

    def sure(field):
        return field.value if field.verdict != "candidate" else None

    def tags(t):
        return {tag.name for tag in t.reading.tags.value if tag.verdict != "candidate"}

    def stems(t):
        return {STEMS.get(word) for word in (*tags(t), t.reading.tone.value)}

    found = {}
    window = [t for t in traces if age(t) < 90]

    def rule(kind, key, fits, needs=3, unit=lambda t: t.id):
        if len({unit(t) for t in fits}) >= needs:
            canonical = json.dumps({"kind": kind, "key": key}, sort_keys=True, separators=",:")
            found[hashlib.sha256(canonical.encode()).hexdigest()] = {t.id for t in fits}

    crashed = [t for t in window if sure(t.reading.label) == "crashed"]
    rule("template_recurrence", {"label": "crashed"}, crashed)
    small = [t for t in window if hour(t) in range(5) and age(t) < 30]
    rule("time_of_day_cluster", {"block": "small-hours"}, small)
    promised = [t for t in window if sure(t.reading.commitment) == Commitment("q", "ana")]
    rule("commitment_recurrence", {"topic": "ana"}, promised)
    for word in ("drain", "flat"):
        rule("vocab_frequency", {"word": word}, [t for t in window if word in stems(t)], needs=4)
    for label, pair in product(LABELS, combinations(TAGS, 2)):
        both = [t for t in window if sure(t.reading.label) == label and tags(t) >= set(pair)]
        rule("tag_pair_co_occurrence", {"label": label, "tags": pair}, both)
    for weekday, block in product({f"{NOW - dt.timedelta(n):%A}" for n in range(7)}, HOURS):
        then = [t for t in window if hour(t) in HOURS[block] and f"{began(t):%A}" == weekday]
        rule("temporal_relative", {"weekday": weekday.lower(), "block": block}, then, unit=began)
    firsts = [t for t in window if t.moment.date.day == 1]
    rule("temporal_relative", {"day": 1}, firsts, unit=lambda t: t.moment.date.month)
    return found


def detected(traces):
    return detect(Diary(traces, [], NOW, SmallHours()), known=[])


@given(diaries)
def test_ids_and_evidence_are_those_of_the_brute_force_twin(traces):
    patterns = detected(traces)
    assert {pattern.id: set(pattern.entries) for pattern in patterns} == brute_force(traces)
    for pattern in patterns:
        assert f"{len(pattern.entries)} entries" in pattern.text and len(pattern.title) <= 24


@given(diaries, st.randoms())
def test_the_order_of_the_entries_and_a_second_count_change_nothing(traces, random):
    patterns = msgspec.json.decode(msgspec.json.encode(detected(traces)), type=list[Pattern])
    random.shuffle(traces)
    assert detected(traces) == patterns == detect(Diary(traces, [], NOW, SmallHours()), patterns)
