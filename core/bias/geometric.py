"""Debiasing methods that follow from the word list alone."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..embeddings.store import Store, unit
from ..embeddings.transform import Transform
from ..errors import HatelensError
from .task import Task

RIDGE = 1.0  # for half-sibling regression on unit vectors; its paper's 60 is for raw GloVe


def projection(task: Task) -> list[Transform]:
    """Remove the bias subspace from every word (Dev and Phillips 2019)."""
    return [Transform(task.basis, task.basis.T)]


def hard(task: Task) -> list[Transform]:
    """Remove the bias subspace from neutral words, and equalise each defining set.

    Bolukbasi et al. 2016; Manzini et al. 2019.
    """
    sets = [task.spellings(members) for members in task.words.defining_sets]
    equalised: dict[str, np.ndarray] = {}
    for members in sets if task.paper else merge_overlapping(sets):
        if len(members) > 1:
            stored = task.embedding.lookup(members, exact=True)[1]
            rows = np.array([equalised.get(w, row) for w, row in zip(members, stored, strict=True)])
            equalised |= zip(members, equalise(rows, task.basis), strict=True)
    only = task.words.role_words if task.paper else None
    spared = [*task.spared, *task.spellings(task.spared)]
    return [replace(projection(task)[0], spared=spared, only=only, fixed=equalised)]


def equalise(rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """ν + √(1 − |ν|²)·unit(w_B − μ_B): the words then differ inside the subspace only."""
    mean = rows.mean(axis=0, dtype=float)
    shared = mean - mean @ basis.T @ basis
    return shared + np.sqrt(max(0, 1 - shared @ shared)) * unit((rows - mean) @ basis.T @ basis)


def merge_overlapping(sets: list[list[str]]) -> list[list[str]]:
    merged: list[set[str]] = []
    for members in map(set, sets):
        apart = [other for other in merged if not other & members]
        merged = [*apart, members.union(*(other for other in merged if other & members))]
    return [sorted(members) for members in merged]


def soft(task: Task) -> list[Transform]:
    """One linear map for all words, which trades keeping their geometry against shrinking the bias.

    Bolukbasi et al. 2016, solved in closed form.
    """
    if task.embedding.transforms:  # the stored C describes the original vectors
        raise HatelensError("Soft debiasing must come first. Or save this embedding and load it.")
    return [Transform(soft_map(_axes(task.embedding.store), task.basis, task.strength).T)]


@lru_cache(8)
def _axes(store: Store) -> tuple[np.ndarray, np.ndarray]:
    return np.linalg.eigh(store.moment)


def soft_map(
    moment: tuple[np.ndarray, np.ndarray], basis: np.ndarray, strength: float
) -> np.ndarray:
    """T = X^½, where X minimises tr((X − I)C(X − I)C) + (λ/k)·tr(XCXP) and P projects on the basis.

    `moment` is C's eigenvalues and eigenvectors. Directions in which no word lies (a singular C)
    cost nothing either way, and are left alone. C^-½ P C^-½ has rank k, so X − I has rank 2k at
    most, and all the work is on matrices of that size.
    """
    variances, axes = moment
    used = variances > 1e-7 * variances[-1]
    variances, whiten = (
        variances[used],
        axes[:, used] / np.sqrt(variances[used]),
    )  # C^-½, in C's axes
    u, roots, _ = np.linalg.svd((basis @ whiten).T, full_matrices=False)
    q = strength / len(basis) * roots**2 / 2
    cu = variances[:, None] * u
    inner = u.T @ cu
    # Y − UᵀCU: a block within the span of u, and one between it and the rest.
    within, across = inner * (1 / (1 + q[:, None] + q) - 1), (cu - u @ inner) * (1 / (1 + q) - 1)
    span, factor = np.linalg.qr(whiten @ np.hstack([u, across]))
    ones = np.eye(len(q))
    change = factor @ np.block([[within, ones], [ones, 0 * ones]]) @ factor.T  # X − I, in the span
    values, vectors = np.linalg.eigh(change)
    span = span @ vectors
    return np.eye(len(axes)) + span * (np.sqrt((1 + values).clip(min=0)) - 1) @ span.T


def half_sibling(task: Task) -> list[Transform]:
    """Subtract from each neutral word its ridge regression on the group words (Yang and Feng 2020).

    V_N − V_D (V_DᵀV_D + αI)⁻¹ V_DᵀV_N
    """
    spellings = task.spellings(task.spared)
    named = task.embedding.lookup(spellings, exact=True)[1].astype(float)
    weights = np.linalg.solve(named @ named.T + RIDGE * np.eye(len(named)), named)
    return [Transform(weights, named.T, spared=[*task.spared, *spellings])]


def random(task: Task) -> list[Transform]:
    """A control: a random linear map, to show how far a metric moves with no debiasing at all."""
    return [Transform(np.random.default_rng(0).standard_normal((task.embedding.dimensions,) * 2).T)]
