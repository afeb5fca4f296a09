"""How far an estimate would move with other posts and with other training runs."""

from dataclasses import dataclass

import numpy as np

from .table import Predictions


@dataclass(frozen=True)
class RateCell:
    """The verdicts that one rate is made of."""

    rows: np.ndarray
    wrong: np.ndarray
    posts: int

    @classmethod
    def of(cls, data: Predictions, rows: np.ndarray, errors: np.ndarray) -> "RateCell":
        return cls(rows, errors[rows], len(np.unique(data.case[rows])))

    @property
    def rate(self) -> float:
        return float(self.wrong.mean())

    @property
    def influence(self) -> np.ndarray:
        """Each verdict's part in the rate's error."""
        return (self.wrong - self.rate) / len(self.rows)


def variance(data: Predictions, rows: np.ndarray, influence: np.ndarray) -> tuple[float, float]:
    """The variance of a sum of influences, and its degrees of freedom.

    Posts and runs are crossed, so it is the variance between posts, plus that between each
    variant's runs, less the residual that both of those hold (Cameron, Gelbach and Miller 2011,
    with the residual of a two-way analysis of variance). A few runs tell their own variance
    badly, which Satterthwaite's degrees of freedom allow for. Runs that share a seed are one
    cluster.
    """
    post, run, variant = data.post[rows], data.run[rows], data.variant[rows]
    if data.paired:
        variant = np.zeros_like(variant)
    between_posts, posts = _between(post, influence)
    parts = []
    for number in np.unique(variant):
        inside = variant == number
        between_runs, runs = _between(run[inside], influence[inside])
        if runs > 1:
            parts.append((between_runs, runs - 1))
            between_posts -= _residual(post[inside], run[inside], influence[inside])
    parts.append((max(0.0, between_posts), max(1, posts - 1)))
    total, squares = sum(term for term, _ in parts), sum(term**2 / df for term, df in parts)
    return total, total**2 / squares if squares else 1.0


def _between(cluster: np.ndarray, influence: np.ndarray) -> tuple[float, int]:
    sums = np.bincount(np.unique(cluster, return_inverse=True)[1], influence)
    return float(sums @ sums) * len(sums) / max(1, len(sums) - 1), len(sums)


def _residual(post: np.ndarray, run: np.ndarray, influence: np.ndarray) -> float:
    """What varies from run to run within a post. A post in one run only gives all that it has."""
    pairs, pair = np.unique(post * (run.max() + 1) + run, return_inverse=True)
    values, owner = (
        np.bincount(pair, influence),
        np.unique(pairs // (run.max() + 1), return_inverse=True)[1],
    )
    runs, sums, squares = (np.bincount(owner, weights) for weights in (None, values, values**2))
    within = (runs * squares - sums**2) / np.maximum(runs - 1, 1)
    return float(np.where(runs > 1, within, squares).sum())
