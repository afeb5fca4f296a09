"""How far an estimate would move with other posts and with other training runs."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .table import Predictions


@dataclass(frozen=True)
class Influences:
    """Each verdict's part in the error of its group's estimate."""

    rows: np.ndarray
    group: np.ndarray
    values: np.ndarray


def variance(
    data: Predictions, influences: Influences, groups: np.ndarray, others: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The variance of each group's estimate (less the other's), and its degrees of freedom.

    Posts and runs are crossed, so it is the variance between posts, plus that between each
    variant's runs, less the residual that both of those hold (Cameron, Gelbach and Miller 2011,
    with the residual of a two-way analysis of variance). A few runs tell their own variance
    badly, which Satterthwaite's degrees of freedom allow for. Runs that share a seed are one
    cluster.
    """
    nobody = len(data.groups)
    pairs = _Pairs(groups, np.full_like(groups, nobody) if others is None else others, nobody + 1)
    rows, group, values = influences.rows, influences.group, influences.values
    post, run = data.post[rows], data.run[rows]
    variant = np.zeros_like(run) if data.paired else data.variant[rows]
    between_posts, posts = pairs.between(group, post, values)
    parts = []
    for number in np.unique(variant):
        inside = variant == number
        if len(np.unique(run[inside])) > 1:
            between_runs, runs = pairs.between(group[inside], run[inside], values[inside])
            residual = pairs.residual(group[inside], post[inside], run[inside], values[inside])
            parts.append((np.where(runs > 1, between_runs, 0), np.maximum(1, runs - 1)))
            between_posts -= np.where(runs > 1, residual, 0)
    parts.append((np.maximum(0, between_posts), np.maximum(1, posts - 1)))
    total = np.sum([term for term, _ in parts], axis=0)
    squares = np.sum([term**2 / df for term, df in parts], axis=0)
    varies = total > 1e-20
    return total, np.divide(total**2, squares, out=np.maximum(1.0, posts - 1), where=varies)


@dataclass(frozen=True)
class _Pairs:
    """Sums of squares for many pairs of groups at once, from one matrix of their products."""

    groups: np.ndarray
    others: np.ndarray
    size: int

    def between(
        self, group: np.ndarray, cluster: np.ndarray, values: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The variance between clusters, and how many clusters either group has."""
        present = self._sums(group, cluster, np.ones(len(group))).sign()
        first, second, shared = self._products(present)
        count = first + second - shared
        return self._squares(group, cluster, values) * count / np.maximum(1, count - 1), count

    def residual(
        self, group: np.ndarray, post: np.ndarray, run: np.ndarray, values: np.ndarray
    ) -> np.ndarray:
        """What varies from run to run within a post. A post in one run gives all that it has."""
        verdicts, verdict = np.unique(post * (run.max() + 1) + run, return_inverse=True)
        runs = np.bincount(verdicts // (run.max() + 1))[post]
        df = np.maximum(runs - 1, 1)
        of_verdicts = self._squares(group, verdict, values * np.sqrt(runs / df))
        return of_verdicts - self._squares(group, post, np.where(runs > 1, values / np.sqrt(df), 0))

    def _squares(self, group: np.ndarray, cluster: np.ndarray, values: np.ndarray) -> np.ndarray:
        first, second, shared = self._products(self._sums(group, cluster, values))
        return np.maximum(0, first + second - 2 * shared)

    def _sums(self, group: np.ndarray, cluster: np.ndarray, values: np.ndarray) -> csr_array:
        return csr_array((values, (group, cluster)), (self.size, cluster.max(initial=0) + 1))

    def _products(self, sums: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        products, a, b = (sums @ sums.T).toarray(), self.groups, self.others
        return products[a, a], products[b, b], products[a, b]
