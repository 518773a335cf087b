"""Detection against a twin that is written straight from the table of kinds."""

import datetime as dt
import hashlib
import json
import re
from itertools import combinations, permutations, product
from zoneinfo import ZoneInfo

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from vestige.core.moments import Moment
from vestige.core.patterns.detection import DetectionInput, detect
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.window import EntrySummary
from vestige.core.reading.readings import Commitment, Field, Label, Reading, Tag, Verdict
from vestige.core.settings import SmallHours

NOW = dt.datetime(2027, 4, 1, 12, tzinfo=dt.UTC)
# New York's clocks change 18 days before, and Berlin's 4 days before.
DAYS_AGO = [0, 1, 4, 5, 7, 14, 18, 19, 25, 29, 30, 31, 59, 89, 90]
ZONES = ["Asia/Tokyo", "America/New_York", "Europe/Berlin"]
NAMED = ["crashed", "goblin-hours"]
BEHAVIOURAL = ["a-very-long-name-for-a-tag", "gym"]
TAGS = ["a-very-long-name-for-a-tag", "drained", "gym", "wiped"]
STEMS = {"drained": "drain", "draining": "drain", "wiped": "wipe", "wired": "wire"}
HOURS = {"morning": range(5, 12), "afternoon": range(12, 17), "evening": range(17, 22)}
HOURS["night"] = [22, 23, 0, 1, 2, 3, 4]
WEEKDAYS = [f"{NOW - dt.timedelta(n):%A}" for n in range(7)]

verdicts = st.sampled_from([Verdict.CONSENSUS, Verdict.USER, Verdict.CANDIDATE])


@st.composite
def moments(draw):
    date = NOW.date() - dt.timedelta(draw(st.sampled_from(DAYS_AGO)))
    zone = ZoneInfo(draw(st.sampled_from(ZONES)))
    hour = draw(st.sampled_from([None, 0, 4, 5, 11, 12, 17, 22]))
    if hour is None:
        return Moment(date, None, str(zone))
    return Moment.of(dt.datetime.combine(date, dt.time(hour, 30), zone))


@st.composite
def readings(draw):
    names = draw(st.sets(st.sampled_from(TAGS)))
    label = draw(st.sampled_from([None, Label.BRAIN_DUMP, *map(Label, NAMED * 2)]))
    return Reading(
        label=Field(label, draw(verdicts)),
        tags=Field(tuple(Tag(name, draw(verdicts), name in STEMS) for name in sorted(names))),
        tone=Field(draw(st.sampled_from([None, "just", *STEMS])), draw(verdicts)),
        commitment=Field(Commitment("q", draw(st.sampled_from([None, "ana"]))), draw(verdicts)),
    )


texts = st.sampled_from(["so drained", "drained and wiped", "wiped", "undrained"])
diaries = st.lists(
    st.tuples(moments(), readings(), st.none(), texts), min_size=25, max_size=60
).map(lambda rows: [EntrySummary(f"e{n}", *row) for n, row in enumerate(rows)])


def age(t):
    return (NOW.date() - t.moment.date).days


def date(t):
    return t.moment.date


def hour(t):
    return t.moment.at.hour if t.moment.at else None


def began(t):
    return t.moment.date - dt.timedelta(hour(t) < 5)


def sure(field):
    return field.value if field.verdict != "candidate" else None


def label(t):
    return sure(t.reading.label)


def tags(t):
    return {tag.name for tag in t.reading.tags.value if tag.verdict != "candidate"}


def words(t):
    return tags(t) & STEMS.keys() & set(t.text.split())


def within_a_day(earlier, later):
    return dt.timedelta() < later.moment.at - earlier.moment.at <= dt.timedelta(hours=24)


def sides(everyone, inside, hit):
    """Hits and size, inside and then outside."""
    groups = [[each for each in everyone if inside(each) == side] for side in (True, False)]
    return [number for group in groups for number in (sum(map(hit, group)), len(group))]


class Twin:
    """For each id: its entries, their days, and the other numbers that its claim must give."""

    def __init__(self, traces):
        self.found = {}
        self.window = [t for t in traces if age(t) < 90]
        self.timed = [t for t in self.window if t.moment.at]
        self.counts()
        for name in [*NAMED, "brain-dump"]:
            for size in (1, 2):
                for chosen in combinations(TAGS, size):
                    self.tagged(name, chosen)
        for weekday, block in product(WEEKDAYS, HOURS):
            self.slot(weekday, block)
        for name, earlier in permutations(NAMED, 2):
            self.follows(name, earlier)

    def rule(self, kind, key, fits, needs=3, unit=lambda t: t.id, day=date, numbers=()):
        if len({unit(t) for t in fits}) >= needs:
            canonical = json.dumps({"kind": kind, "key": key}, sort_keys=True, separators=",:")
            found = {t.id for t in fits}, sorted({day(t) for t in fits}), list(numbers)
            self.found[hashlib.sha256(canonical.encode()).hexdigest()] = found

    def counts(self):
        window, rule = self.window, self.rule
        for name in NAMED:
            rule("template_recurrence", {"label": name}, [t for t in window if label(t) == name])
        small = [t for t in window if hour(t) in range(5) and age(t) < 30]
        rule("time_of_day_cluster", {"block": "small-hours"}, small)
        promised = [t for t in window if sure(t.reading.commitment) == Commitment("q", "ana")]
        rule("commitment_recurrence", {"topic": "ana"}, promised)
        for root in set(STEMS.values()):
            said = [t for t in window if root in map(STEMS.get, words(t))]
            rule("vocab_frequency", {"word": root}, said, needs=4)
        spent = [t for t in window if words(t) - {"wired"}]
        if {STEMS[word] for t in spent for word in words(t)} >= {"drain", "wipe"}:
            rule("vocab_drift", {"word": "drained"}, spent, needs=4)
        firsts = [t for t in window if t.moment.date.day == 1]
        rule("temporal_relative", {"day": 1}, firsts, unit=lambda t: t.moment.date.month)

    def tagged(self, name, chosen):
        key, tested = {"label": name, "tags": chosen}, {*chosen} & {*BEHAVIOURAL}
        fits = [t for t in self.window if label(t) == name and tags(t) >= set(chosen)]
        both = sides(self.window, lambda t: tags(t) >= tested, lambda t: label(t) == name)
        if len(chosen) == 2:
            self.rule("tag_pair_co_occurrence", key, fits, numbers=both if tested else ())
        elif tested and name in NAMED:
            self.rule("context", key, fits, unit=date, numbers=both)

    def slot(self, weekday, block):
        def inside(t):
            return hour(t) in HOURS[block] and f"{began(t):%A}" == weekday

        key, then = {"weekday": weekday.lower(), "block": block}, [*filter(inside, self.timed)]
        if not then:
            return
        first, last = min(map(began, self.timed)), max(map(began, self.timed))
        span = [first + dt.timedelta(n) for n in range((last - first).days + 1)]
        used = {began(t) for t in self.timed if hour(t) in HOURS[block]}
        both = sides(span, lambda day: f"{day:%A}" == weekday, lambda day: day in used)
        self.rule("temporal_relative", key, then, unit=began, day=began, numbers=both)
        key, then = key | {"label": "crashed"}, [t for t in then if label(t) == "crashed"]
        both = sides(self.timed, inside, lambda t: label(t) == "crashed")
        self.rule("temporal_relative", key, then, unit=began, day=began, numbers=both)

    def follows(self, name, earlier):
        befores, afters = ([t for t in self.timed if label(t) == each] for each in (earlier, name))
        fits = [t for t in afters if any(within_a_day(before, t) for before in befores)]
        both = sides(
            [t for t in self.timed if label(t) != name],
            lambda t: label(t) == earlier,
            lambda t: any(within_a_day(t, after) for after in afters),
        )
        self.rule("follows", {"label": name, "after": earlier}, fits, unit=date, numbers=both)


def detected(traces):
    return detect(DetectionInput(traces, [], NOW, SmallHours()), known=[])


@given(diaries)
def test_ids_evidence_counts_and_dates_are_those_of_the_brute_force_twin(traces):
    patterns, twin = detected(traces), Twin(traces).found
    assert {p.id: set(p.entries) for p in patterns} == {id_: each[0] for id_, each in twin.items()}
    for pattern in patterns:
        entries, days, both_sides = twin[pattern.id]
        text = pattern.text
        assert len(pattern.title) <= 24
        assert re.search(rf"\b{len(entries)} (of \d+ )?entries", text)
        shown = days if len(days) <= 4 else [days[0], days[-1]]
        assert re.findall(r"\d+ [A-Z][a-z]{2}\b", text) == [f"{d.day} {d:%b}" for d in shown]
        assert re.findall(r"(\d+) days?\b", text) in ([f"{len(days)}"], [])
        said = re.findall(r"(\d+) of (?:the )?(\d+)", text)
        assert [int(number) for side in said for number in side] == both_sides
        for word, count in re.findall(r"(\w+) in (\d+)(?=[,.])", text):
            assert int(count) == sum(word in words(t) for t in traces if t.id in entries)


@given(diaries, st.randoms())
def test_the_order_of_the_entries_and_a_second_count_change_nothing(traces, random):
    patterns = msgspec.json.decode(msgspec.json.encode(detected(traces)), type=list[Pattern])
    random.shuffle(traces)
    assert (
        detected(traces)
        == patterns
        == detect(DetectionInput(traces, [], NOW, SmallHours()), patterns)
    )


@given(diaries)
def test_the_list_is_short_holds_every_label_and_accounts_for_the_rest(traces):
    patterns = detected(traces)
    by_id = {pattern.id: pattern for pattern in patterns}
    assert sum(pattern.listed for pattern in patterns) <= 12
    for pattern in patterns:
        assert pattern.listed or pattern.signature.kind != "template_recurrence"
        if host := by_id.get(pattern.folded_under):
            assert host.stands
            assert len({*host.entries} & {*pattern.entries}) >= 0.7 * len(pattern.entries)
