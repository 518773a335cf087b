"""Learning the user's modes by clustering segments, and merging or shelving the old ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, product, takewhile
from math import dist

import numpy as np
from msgspec.structs import replace

from vestige.features.activity.rules.clusters import distances, k_means, silhouette
from vestige.features.activity.rules.modes import FIT, PRESETS, Mode, Modes, ModeState, nearest_mode
from vestige.features.activity.rules.seconds import Floats
from vestige.features.activity.rules.stretches import DAY, PAUSE, Segment, WorkType
from vestige.wording import say

WINDOW_DAYS = 60  # up to the latest activity
MOST_MODES = 7
FEWEST_SAMPLES = 50
TWINS = 0.33  # centroids nearer than this are one mode
STRUCTURE = 0.5  # a lower silhouette is no reason for more than one mode
LARGE_IMPORT = 100  # segments
BRIEF_MISFIT = 3600
LASTING_MISFIT = DAY
MOST_POINTS, MOST_SCORED = 4000, 700


def update_modes(
    modes: Modes, segments: Sequence[Segment], now: float, asked: bool, anew: bool
) -> Modes:
    """Return the modes learned again if that is due, or else with only `last_seen` updated.

    It is due daily, when `asked`, and after a large import. They are learned anew if `anew`, if
    there are none yet, or if over 24 hours of activity has fitted none of them.
    """
    large = len(segments) - modes.segments >= LARGE_IMPORT
    anew = anew or not modes.learned or _misfit_has_lasted(modes, segments)
    if anew or asked or large or modes.is_due(now):
        return learn_modes(modes, segments, now, anew=anew)
    seen = (_update_last_seen(mode, modes.learned, segments) for mode in modes.learned)
    return replace(modes, learned=tuple(seen))


def _misfit_has_lasted(modes: Modes, segments: Sequence[Segment]) -> bool:
    """Return whether over 24 hours of the activity since they were learned anew fit no mode."""
    recent = [segment for segment in segments if segment.end > modes.anew_at]
    misfits = zip(recent, _misfits(modes, recent), strict=True)
    return sum(segment.length for segment, misfit in misfits if misfit) > LASTING_MISFIT


def learn_modes(
    modes: Modes, segments: Sequence[Segment], now: float, *, anew: bool = False
) -> Modes:
    """Cluster the segments into modes, and return them merged with those already known.

    A mode that is found again keeps its id and name; active ones past the latest seven are shelved.
    Brief spells that fit no known mode are left out, unless `anew`. That also drops a mode seen in
    this period and not found again, or shelves it if the user named it.
    """
    samples = list(segments if anew else _without_brief_misfits(modes, segments))
    found = list(_find_modes(samples))
    learned, left = _assign_ids(found, modes.learned)
    names = dict(modes.names)
    for old in left:
        twins = [mode for mode in learned if dist(mode.centroid, old.centroid) < TWINS]
        if anew and (not samples or old.last_seen > samples[0].start):
            # Only a name is worth keeping of it, in case it is found again.
            learned += [replace(old, shelved=True)] if old.id in names else []
        elif not twins:
            learned.append(_update_last_seen(old, learned, samples))
        elif name := names.pop(old.id, None):
            names.setdefault(twins[0].id, name)
    active = [mode for mode in learned if mode.state(now) is ModeState.ACTIVE]
    beyond = sorted(active, key=lambda mode: -mode.last_seen)[MOST_MODES:]
    learned = [replace(mode, shelved=True) if mode in beyond else mode for mode in learned]
    anew_at = segments[-1].end if anew and segments else modes.anew_at
    return Modes(tuple(learned), names, now, anew_at, len(segments))


def best_centroids(points: Floats) -> Floats:
    """Return the centroids of the clustering that keeps most modes with a good silhouette.

    Close clusters are merged and small ones dropped. With no good clustering, the points' mean is
    the one centroid. The best silhouette alone would lump coding with designing, as both are far
    from meetings.
    """
    some = points[:: -(-len(points) // MOST_POINTS)]
    scored = points[:: -(-len(points) // MOST_SCORED)]
    apart = distances(scored, scored)
    offers = [(STRUCTURE, points.mean(axis=0, keepdims=True))]
    for k in range(2, MOST_MODES + 1):
        found = k_means(some, k)
        score = silhouette(apart, distances(scored, found).argmin(axis=1))
        if score > STRUCTURE:
            offers.append((score, _prune_centroids(points, found)))
    best: Floats = max(offers, key=lambda offer: (len(offer[1]), offer[0]))[1]
    return best


def _prune_centroids(points: Floats, found: Floats) -> Floats:
    """Merge centroids that are close together, and drop those with too few points."""
    sizes = np.bincount(distances(points, found).argmin(axis=1), minlength=len(found))
    while len(found) > 1:
        apart = distances(found, found) + np.diag(np.full(len(found), np.inf))
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        if apart[one, other] >= TWINS:
            break
        found[one] = np.average(found[[one, other]], axis=0, weights=sizes[[one, other]] + 1e-9)
        sizes[one] += sizes[other]
        found, sizes = np.delete(found, other, axis=0), np.delete(sizes, other)
    return found.compress(sizes >= FEWEST_SAMPLES, axis=0)


def _find_modes(samples: Sequence[Segment]) -> Iterator[Mode]:
    """Cluster the samples, and yield a mode for each cluster that is large enough, largest first.

    A sample further than `FIT` from every centroid counts for none, and a cluster left with under
    `FEWEST_SAMPLES` is dropped, so there may be no modes. Each has the kind of its nearest preset,
    its main work type for a name, and no id yet.
    """
    if len(samples) < FEWEST_SAMPLES:
        return
    points = np.array([sample.traits for sample in samples])
    if not len(found := best_centroids(points)):
        return
    apart = distances(points, found)
    labels = np.where(apart.min(axis=1) <= FIT, apart.argmin(axis=1), -1)
    for label, size in Counter(labels.tolist()).most_common():
        if label >= 0 and size >= FEWEST_SAMPLES:
            own = [samples[n] for n in np.flatnonzero(labels == label).tolist()]
            centroid = tuple(found[label].round(3).tolist())
            [(work, _)] = Counter(sample.work for sample in own).most_common(1)
            yield Mode("", nearest_mode(PRESETS, centroid).kind, centroid, work, size, own[-1].end)


def _assign_ids(found: list[Mode], known: Sequence[Mode]) -> tuple[list[Mode], list[Mode]]:
    """Return the found modes with their ids and names, and the known modes that matched none.

    Each takes those of the nearest unclaimed known mode of its kind within `FIT`, or gets new ones.
    """
    heirs, left = dict[Mode, Mode](), list(known)
    for new, old in sorted(product(found, known), key=lambda p: dist(p[0].centroid, p[1].centroid)):
        near = new.kind is old.kind and dist(new.centroid, old.centroid) <= FIT
        if near and new not in heirs and old in left:
            heirs[new] = replace(new, id=old.id, name=old.name)
            left.remove(old)
    for new in found:
        if new not in heirs:
            heirs[new] = _name_new_mode(new, [*known, *heirs.values()], found)
    return [heirs[new] for new in found], left


def _name_new_mode(mode: Mode, others: Sequence[Mode], found: Sequence[Mode]) -> Mode:
    """Return a new mode with an unused id and a name.

    The only one of its kind has its preset's id and name, if that id is free. Any other is named by
    its kind and work type; or, where that says nothing or is taken, by its kind and its id's
    number.
    """
    ids = chain([mode.kind.value], (f"{mode.kind}-{n}" for n in count(2)))
    mode_id = next(each for each in ids if all(other.id != each for other in others))
    if mode_id == mode.kind and sum(other.kind is mode.kind for other in found) == 1:
        return replace(mode, id=mode_id, name="")
    kind = say(f"activity.kinds.{mode.kind}")
    name = say("activity.one_of_kind", kind=kind, work=mode.name)
    if mode.name in (WorkType.OTHER, WorkType.MEETING) or any(
        other.name == name for other in others
    ):
        name = kind + mode_id.removeprefix(mode.kind).replace("-", " ")
    return replace(mode, id=mode_id, name=name)


def _update_last_seen(mode: Mode, others: Sequence[Mode], samples: Sequence[Segment]) -> Mode:
    """Return the mode with `last_seen` moved to the latest sample that belongs to it."""
    rivals = [mode, *(other for other in others if not other.shelved)]
    for sample in takewhile(lambda sample: sample.end > mode.last_seen, reversed(samples)):
        if (
            dist(sample.traits, mode.centroid) <= FIT
            and nearest_mode(rivals, sample.traits) is mode
        ):
            return replace(mode, last_seen=sample.end)
    return mode


def _misfits(modes: Modes, segments: Sequence[Segment]) -> list[bool]:
    """Return, for each segment, whether it is far from every learned mode that isn't shelved.

    With no such mode, all are False.
    """
    serving = [mode.centroid for mode in modes.learned if not mode.shelved]
    if not serving or not segments:
        return [False] * len(segments)
    apart = distances(np.array([segment.traits for segment in segments]), np.array(serving))
    return list(apart.min(axis=1) > FIT)


def _without_brief_misfits(modes: Modes, segments: Sequence[Segment]) -> Iterator[Segment]:
    """Yield the segments, leaving out spells of under an hour that fit no mode."""
    spells: list[tuple[bool, list[Segment]]] = []
    for segment, misfit in zip(segments, _misfits(modes, segments), strict=True):
        if not spells or spells[-1][0] != misfit or segment.start - spells[-1][1][-1].end > PAUSE:
            spells.append((misfit, []))
        spells[-1][1].append(segment)
    for misfit, spell in spells:
        if not misfit or sum(segment.length for segment in spell) >= BRIEF_MISFIT:
            yield from spell
