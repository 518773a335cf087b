"""k-means and the silhouette, in numpy alone. Seeded, so the same samples give the same modes."""

import numpy as np

from vestige.features.activity.rules.seconds import Floats, Ints

STARTS = 4
ROUNDS = 50


def distances(points: Floats, others: Floats) -> Floats:
    """Return the distance from each of `points` to each of `others`.

    It works a column at a time, since the phone's numpy has no BLAS.
    """
    squares = np.zeros((len(points), len(others)))
    for ours, theirs in zip(points.T, others.T, strict=True):
        squares += np.subtract.outer(ours, theirs) ** 2
    return np.sqrt(squares)


def k_means(points: Floats, k: int) -> Floats:
    """Return the centroids of k clusters of the points, the best of a few starts.

    There are fewer than k if the points are that much alike.
    """
    random = np.random.default_rng(k)
    tries = [
        _refine_centroids(points, _starting_centroids(points, k, random)) for _ in range(STARTS)
    ]
    return min(tries, key=lambda centroids: (distances(points, centroids).min(axis=1) ** 2).sum())


def silhouette(apart: Floats, labels: Ints) -> float:
    """Return a clustering's mean silhouette score, given the distance between each two points.

    A single cluster scores 0.
    """
    groups, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(groups) < 2:
        return 0.0
    sums = np.column_stack([apart[labels == group].sum(axis=0) for group in range(len(groups))])
    own = np.arange(len(labels)), labels
    within, means = sums[own] / np.maximum(sizes[labels] - 1, 1), sums / sizes
    means[own] = np.inf
    between = means.min(axis=1)
    scores = (between - within) / np.maximum(np.maximum(between, within), 1e-12)
    return float(np.where(sizes[labels] > 1, scores, 0).mean())


def _starting_centroids(points: Floats, k: int, random: np.random.Generator) -> Floats:
    """Choose k well-spread points, by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    chosen = [int(random.integers(len(points)))]
    squares = distances(points, points[chosen])[:, 0] ** 2
    while len(chosen) < k and squares.any():
        offered = random.choice(len(points), 4, p=squares / squares.sum())
        after = np.minimum(distances(points[offered], points) ** 2, squares)
        best = after.sum(axis=1).argmin()
        chosen.append(offered[best])
        squares = after[best]
    return points[chosen]


def _refine_centroids(points: Floats, centroids: Floats) -> Floats:
    """Move each centroid to the mean of its nearest points, until none moves."""
    for _ in range(ROUNDS):
        labels = distances(points, centroids).argmin(axis=1)
        sizes = np.bincount(labels)
        sums = np.column_stack([np.bincount(labels, column) for column in points.T])
        before, centroids = centroids, sums[sizes > 0] / sizes[sizes > 0, None]
        if np.array_equal(before, centroids):
            break
    return centroids
