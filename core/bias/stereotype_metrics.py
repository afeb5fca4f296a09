"""Metrics of how identity words lie among stereotyped roles.

T is a group's head word or identity words, and A its roles. With more than two groups, a metric
of two is averaged over the pairs.
"""

from itertools import combinations
from math import comb

import numpy as np

from ..embeddings.store import unit
from .probe import Probe, WordSample
from .subspace import bias_subspace

PERMUTATIONS = 10_000
ROUNDING = 1e-6  # a difference of cosines below this is none


def mac(probe: Probe) -> np.ndarray:
    """The mean cosine distance between targets and roles, list by list (Manzini et al. 2019)."""
    words = probe.words
    targets = probe.sample(words.targets or words.defining_words, "target words")
    lists = [probe.sample(words.neutral, "neutral words")] if words.neutral else probe.roles
    return np.mean([1 - roles.mean(targets.cosines(roles.vectors)) for roles in lists], axis=0)


def ba(probe: Probe) -> np.ndarray:
    """The mean of cos(Ti − An, Tj − Am) over roles: Sun's printed formula."""
    pairs = combinations(zip(probe.heads, probe.roles, strict=True), 2)
    means = [
        am.mean(an.weights @ (unit(ti - an.vectors) @ unit(tj - am.vectors).T))
        for (ti, an), (tj, am) in pairs
    ]
    return np.mean(means, axis=0)


def ba_contrast(probe: Probe) -> np.ndarray:
    """The mean of cos(Ti − Tj, An − Am), which reaches 0 under perfect debiasing as BA does not."""
    means = []
    for (ti, an), (tj, am) in combinations(zip(probe.heads, probe.roles, strict=True), 2):
        along = np.subtract.outer(an.vectors @ unit(ti - tj), am.vectors @ unit(ti - tj))
        lengths = np.sqrt((2 - 2 * an.vectors @ am.vectors.T).clip(min=1e-12))
        means.append(am.mean(an.weights @ (along / lengths)))
    return np.mean(means, axis=0)


def weat(probe: Probe) -> np.ndarray:
    """(mean s(x) − mean s(y)) / sd(s), where s is a role's mean cosine to Ti less that to Tj.

    The effect size of Caliskan et al. 2017.
    """
    sizes = []
    for (ti, x), (tj, y) in combinations(zip(probe.groups, probe.roles, strict=True), 2):
        sx, sy = (ti.cosines(side.vectors) - tj.cosines(side.vectors) for side in (x, y))
        share = len(x.vectors) / (len(x.vectors) + len(y.vectors))
        first, second = (share * x.mean(sx**n) + (1 - share) * y.mean(sy**n) for n in (1, 2))
        deviation = np.sqrt((second - first**2).clip(min=0))
        sizes.append((x.mean(sx) - y.mean(sy)) / np.where(deviation > ROUNDING, deviation, np.inf))
    return np.mean(sizes, axis=0)


def weat_p(probe: Probe, permutations: int = PERMUTATIONS) -> float:
    """How often roles dealt at random to the groups lean to them as far as these do, or further.

    For two groups with few enough roles, every way of dealing them is counted.
    """
    vectors = np.vstack([roles.vectors for roles in probe.roles])
    lean = np.column_stack([vectors @ group.vectors.mean(axis=0) for group in probe.groups])
    sizes = [len(roles.vectors) for roles in probe.roles]
    lean = (lean - lean.mean(axis=1, keepdims=True)) / sizes
    places, owner = np.arange(len(lean)), np.arange(len(sizes)).repeat(sizes)
    observed = lean[places, owner].sum() - ROUNDING
    if len(sizes) == 2 and comb(len(lean), sizes[0]) <= permutations:
        first = np.array(list(combinations(places, sizes[0])))
        return float(
            np.mean(lean[:, 1].sum() + (lean[:, 0] - lean[:, 1])[first].sum(axis=1) >= observed)
        )
    dealt = np.random.default_rng(0).permuted(
        np.tile(owner.astype(np.int8), (permutations, 1)), axis=1
    )
    return float((np.sum(lean[places, dealt].sum(axis=1) >= observed) + 1) / (permutations + 1))


def rnd(probe: Probe) -> np.ndarray:
    """The mean over roles of |A − mean Ti| − |A − mean Tj| (Garg et al. 2018)."""
    roles = probe.all_roles

    def distance(group: WordSample) -> np.ndarray:
        square = group.mean(group.cosines(group.vectors))[:, None]
        return roles.mean(np.sqrt((1 + square - 2 * group.cosines(roles.vectors)).clip(min=0)))

    return _over_pairs([a - b for a, b in combinations(map(distance, probe.groups), 2)])


def ect(probe: Probe) -> np.ndarray | None:
    """Spearman's correlation between the roles' cosines to mean Ti and to mean Tj.

    Dev and Phillips 2019.
    """
    roles = probe.all_roles
    if len(roles.vectors) < 3:
        return None

    def ranks(group: WordSample) -> np.ndarray:
        order = group.cosines(roles.vectors).argsort(axis=1, kind="stable")
        weights = np.take_along_axis(roles.weights, order, 1)
        centred = np.take_along_axis(weights.cumsum(1) - weights / 2, order.argsort(1), 1) - 0.5
        return centred / np.sqrt(roles.mean(centred**2))[:, None]

    return np.mean(
        [roles.mean(a * b) for a, b in combinations(map(ranks, probe.groups), 2)], axis=0
    )


def ripa(probe: Probe) -> np.ndarray:
    """The mean over roles and defining pairs of A · unit(Ti − Tj) (Ethayarajh et al. 2019)."""
    roles = probe.all_roles
    steps = (
        WordSample(unit(a.vectors - b.vectors), (a.weights + b.weights) / 2)
        for a, b in combinations(probe.groups, 2)
    )
    return _over_pairs([roles.mean(step.cosines(roles.vectors)) for step in steps])


def direct_bias(probe: Probe) -> np.ndarray:
    """The roles' mean |cosine| to the bias direction (Bolukbasi et al. 2016).

    With more groups, it is the length of a role's part in a subspace of one direction fewer.
    """
    basis = bias_subspace(probe.embedding, probe.words, len(probe.roles) - 1, probe.paper)
    return probe.all_roles.mean(np.linalg.norm(probe.all_roles.vectors @ basis.T, axis=1))


def _over_pairs(signed: list[np.ndarray]) -> np.ndarray:
    """One pair keeps its sign. The signs of several would depend on the groups' order."""
    return signed[0] if len(signed) == 1 else np.abs(signed).mean(axis=0)
