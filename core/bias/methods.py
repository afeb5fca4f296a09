"""Debiasing methods. Each fits a small transform; to add one, write it and list it in METHODS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..embeddings.embedding import Embedding, Transform
from ..embeddings.store import unit
from ..errors import HatelensError, choose
from .subspace import bias_subspace
from .wordlists import WordList, load_word_list

K, STRENGTH = 3, 0.2
PROTOCOLS = {"default": False, "paper": True}


@dataclass(frozen=True)
class Task:
    """What a method is fitted to."""

    embedding: Embedding
    words: WordList
    basis: np.ndarray  # (k, d)
    strength: float
    paper: bool

    def spellings(self, words: Sequence[str]) -> list[str]:
        hits = (self.embedding.find(word, exact=self.paper) for word in words)
        return list(dict.fromkeys(hit[0] for hit in hits if hit))


def hard(task: Task) -> Transform:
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
    spared = {word.lower() for word in (*task.words.identity_words, *task.words.keep)}
    roles, basis = set(task.words.role_words), task.basis.astype(np.float32)

    def transform(words: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        neutral = np.array(
            [w in roles if task.paper else w.lower() not in spared for w in words], bool
        )
        vectors = vectors - (vectors @ basis.T * neutral[:, None]) @ basis
        for i, word in enumerate(words):
            if word in equalised:
                vectors[i] = equalised[word]
        return vectors

    return transform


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


def soft(task: Task) -> Transform:
    """One linear map for all words, which trades keeping their geometry against shrinking the bias.

    Bolukbasi et al. 2016, solved in closed form.
    """
    return _linear(soft_map(task.embedding.store.moment, task.basis, task.strength))


def soft_map(moment: np.ndarray, basis: np.ndarray, strength: float) -> np.ndarray:
    """T = X^½, where X minimises tr((X − I)C(X − I)C) + (λ/k)·tr(XCXP) and P projects on the basis.

    Directions in which no word lies (a singular C) cost nothing either way, and are left alone.
    """
    variances, axes = np.linalg.eigh(moment)
    used = variances > 1e-7 * variances[-1]
    whiten = axes[:, used] / np.sqrt(variances[used])  # C^-½, in the axes of C
    q, u = np.linalg.eigh((basis @ whiten).T @ (basis @ whiten))
    y = (u.T * variances[used] @ u) / (1 + strength / len(basis) * (q[:, None] + q) / 2)
    x = whiten @ u @ y @ u.T @ whiten.T + axes[:, ~used] @ axes[:, ~used].T
    values, vectors = np.linalg.eigh(x)
    return vectors * np.sqrt(values.clip(min=0)) @ vectors.T


def random(task: Task) -> Transform:
    """A control: a random linear map, to show how far a metric moves with no debiasing at all."""
    return _linear(np.random.default_rng(0).standard_normal((task.embedding.dimensions,) * 2))


def _linear(matrix: np.ndarray) -> Transform:
    transposed = matrix.T.astype(np.float32)
    return lambda words, vectors: vectors @ transposed


METHODS: dict[str, Callable[[Task], Transform] | None] = {
    "none": None,
    "hard": hard,
    "soft": soft,
    "random": random,
}


def debias(
    embedding: Embedding,
    bias: str | Path | WordList = "gender",
    method: str = "hard",
    k: int = K,
    strength: float = STRENGTH,
    protocol: str = "default",
) -> Embedding:
    """A view of the embedding through a fitted transform. No copy of the matrix is made."""
    fit, paper = (
        choose(METHODS, method, "debiasing method"),
        choose(PROTOCOLS, protocol, "protocol"),
    )
    words = load_word_list(bias)
    if not 0 <= strength < np.inf:
        raise HatelensError(f"The strength λ is {strength}. Give 0 or more.")
    if fit is None:
        return embedding
    if embedding.transforms and fit is soft:  # the stored C describes the original vectors
        raise HatelensError(
            "Soft debiasing must come first. Or save this embedding and load the file."
        )
    task = Task(embedding, words, bias_subspace(embedding, words, k, paper), strength, paper)
    return replace(embedding, transforms=(*embedding.transforms, fit(task)))
